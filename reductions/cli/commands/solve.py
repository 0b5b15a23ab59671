from typing import Any

import click

from reductions.cli import EXIT_STATUS, options


@click.command("solve", short_help="Decide an instance, or find its optimum.")
@options.problem
@options.instance_file
@options.common
def command(
    problem: str,
    engine: str,
    timeout: float | None,
    jobs: int | None,
    seed: int,
    as_json: bool,
    **file: Any,
) -> int:
    """Decide the instance of PROBLEM in FILE. Without -k, find the optimum."""
    from solvers.budget import Budget

    budget = Budget(timeout)
    from reductions.checking.check import solve
    from reductions.cli.inputs import load
    from reductions.cli.output import emit, progress
    from reductions.loading import find_problem
    from reductions.reports.solutions import Solved

    with progress(f"solving {file['file']}"):
        loaded = load(find_problem(problem), budget, **file)
        solution = solve(
            loaded.instance,
            optimum=not loaded.has_bound,
            engine=engine,
            timeout=budget.timeout,
            jobs=jobs,
        )
    emit(Solved(solution), as_json, loaded.notes)
    return EXIT_STATUS[solution.answer]
