import click

from reductions.cli import options

_EXIT_STATUS = {"accepted": 0, "rejected": 1, "undecided": 3}


@click.command("audit", short_help="Re-check saved evidence without a solver.")
@click.argument("directory", metavar="DIR", type=click.Path())
@click.option(
    "--reduction",
    metavar="REDUCTION",
    shell_complete=options.complete_reduction,
    help="The reduction that the bundle is about, if it is not a built-in one.",
)
@click.option(
    "--problem",
    metavar="PROBLEM",
    help="The problem that the bundle is about, if it is not a built-in one.",
)
@click.option(
    "--upgrade",
    metavar="NEW",
    type=click.Path(),
    help="Prove an older bundle's claims afresh, with solvers, and save them in this new folder.",
)
@options.timeout
@options.as_json
def command(
    directory: str,
    reduction: str | None,
    problem: str | None,
    upgrade: str | None,
    timeout: float | None,
    as_json: bool,
) -> int:
    """Check the bundle that --certify saved in DIR, and say what it establishes.

    Exit status: 0 accepted, 1 rejected, 2 not a bundle, 3 out of time.
    """
    from reductions.solvers.budget import Budget

    budget = Budget(timeout)
    from reductions.certificates.entry import audit
    from reductions.cli.output import emit, progress, users_prints_aside

    with progress(f"auditing {directory}"), users_prints_aside():
        result = audit(
            directory, reduction=reduction, problem=problem, timeout=budget.timeout, upgrade=upgrade
        )
    emit(result, as_json)
    return _EXIT_STATUS[result.verdict]
