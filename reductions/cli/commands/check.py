from typing import Any

import click

from reductions.cli import options


@options.command("check", short_help="Round-trip one instance through a reduction.")
@options.reduction
@options.instance_file
@options.witnesses
@click.option(
    "--via-learner",
    is_flag=True,
    help="Decide the target by training a proper learner on draws from its examples.",
)
@click.option(
    "--learner", metavar="FILE.py[:NAME]", help="Your own learner; implies --via-learner."
)
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="With a learner: the most times to draw and train.",
)
@click.option(
    "--draws", type=click.IntRange(min=1), help="With a learner: examples drawn in a round."
)
@options.seconds(
    "--call-limit", "When a call to the reduction counts as an endless loop.", least=0.1
)
@options.memory_limit
@options.certify
@options.report
@options.svg
@options.tuned
@options.common
def command(
    reduction: str,
    witnesses: int | None,
    via_learner: bool,
    learner: str | None,
    rounds: int,
    draws: int | None,
    bundle: str | None,
    engine: str,
    tuned: bool,
    call_limit: float | None,
    memory_limit: float | None,
    timeout: float | None,
    jobs: int | None,
    seed: int,
    report: str | None,
    svg: str | None,
    as_json: bool,
    **file: Any,
) -> int:
    """Solve the instance in FILE and its image under REDUCTION, and check the witness maps.

    Without -k, do so at the optimum and just past it.
    """
    from reductions.solvers.budget import Budget

    budget = Budget(timeout)
    from reductions.catalog.finding import find_reduction
    from reductions.cli.inputs import blamed_on, load
    from reductions.cli.output import certified, emit, progress, save_views, users_prints_aside
    from reductions.round_trips.check import check

    if bundle and (via_learner or learner):
        raise click.UsageError("a learner's no has no proof, so it cannot be certified")
    found = find_reduction(reduction)
    with progress(f"checking {file['file']}"), users_prints_aside():
        loaded = load(found.source, budget, **file)
        with blamed_on(file["file"], loaded):
            shared: dict[str, Any] = {"engine": engine, "timeout": budget.timeout, "seed": seed}
            shared["optimum"] = not loaded.has_bound
            if via_learner or learner:
                from reductions.learning import check_via_learner

                result: Any = check_via_learner(
                    found, loaded.instance, learner, rounds=rounds, draws=draws, **shared
                )
            else:
                result = check(
                    found,
                    loaded.instance,
                    witnesses=witnesses,
                    witness=loaded.witness,
                    jobs=jobs,
                    tuned=tuned,
                    call_limit=call_limit,
                    memory_limit=memory_limit,
                    **shared,
                )
        outcome = certified(result, bundle, budget.timeout)
    emit(outcome, as_json, loaded.notes)
    save_views(outcome, report, svg, loaded.notes)
    return int(outcome.exit_status)
