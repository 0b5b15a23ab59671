from typing import Any

import click

from reductions.cli import EXIT_STATUS, options


@click.command("check", short_help="Round-trip one instance through a reduction.")
@options.reduction
@options.instance_file
@options.witnesses
@options.certify
@options.common
def command(
    reduction: str,
    witnesses: int | None,
    bundle: str | None,
    engine: str,
    timeout: float | None,
    jobs: int | None,
    seed: int,
    as_json: bool,
    **file: Any,
) -> int:
    """Solve the instance in FILE and its image under REDUCTION, and check the witness maps.

    Without -k, do so at the optimum and just past it.
    """
    from solvers.budget import Budget

    budget = Budget(timeout)
    from reductions.checking.check import check
    from reductions.cli.inputs import blamed_on, load
    from reductions.cli.output import certified, emit, progress, users_prints_aside
    from reductions.loading import find_reduction

    found = find_reduction(reduction)
    with progress(f"checking {file['file']}"), users_prints_aside():
        loaded = load(found.source, budget, **file)
        with blamed_on(file["file"], loaded):
            result = check(
                found,
                loaded.instance,
                optimum=not loaded.has_bound,
                engine=engine,
                timeout=budget.timeout,
                witnesses=witnesses,
                witness=loaded.witness,
                seed=seed,
                jobs=jobs,
            )
        outcome = certified(result, bundle, budget.timeout)
    emit(outcome, as_json, loaded.notes)
    return EXIT_STATUS[outcome.verdict]
