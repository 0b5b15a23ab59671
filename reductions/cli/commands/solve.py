from typing import Any

from reductions.cli import options


@options.command("solve", short_help="Decide an instance, or find its optimum.")
@options.problem
@options.instance_file
@options.certify
@options.report
@options.tuned
@options.common
def command(
    problem: str,
    bundle: str | None,
    report: str | None,
    engine: str,
    tuned: bool,
    timeout: float | None,
    jobs: int | None,
    seed: int,
    as_json: bool,
    **file: Any,
) -> int:
    """Decide the instance of PROBLEM in FILE. Without -k, find the optimum."""
    from reductions.solvers.budget import Budget

    budget = Budget(timeout)
    from reductions.catalog.finding import find_problem
    from reductions.cli.inputs import load
    from reductions.cli.output import certified, emit, progress, save_views, users_prints_aside
    from reductions.solving import Solved, solve

    with progress(f"solving {file['file']}"), users_prints_aside():
        loaded = load(find_problem(problem), budget, **file)
        solution = solve(
            loaded.instance,
            optimum=not loaded.has_bound,
            engine=engine,
            timeout=budget.timeout,
            jobs=jobs,
            tuned=tuned,
        )
        outcome = certified(solution, bundle, budget.timeout) if bundle else Solved(solution)
    emit(outcome, as_json, loaded.notes)
    save_views(outcome, report, notes=loaded.notes)
    return int(outcome.exit_status)
