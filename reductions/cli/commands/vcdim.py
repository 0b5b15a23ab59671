import click

from reductions.cli import options


@options.command("vcdim", short_help="A class's VC dimension, or its growth function.")
@click.argument("name", metavar="CLASS")
@click.option("--size", type=int, required=True, metavar="N", help="The number of variables.")
@click.option("-k", type=int, help="The class's k, unless its name has it, as 3-cnf does.")
@click.option("--growth", is_flag=True, help="Give the growth function instead.")
@click.option("--up-to", type=int, metavar="M", help="Give the growth function up to M points.")
@click.option("--count", is_flag=True, help="Only count the class's functions.")
@options.together(options.engine, options.timeout, options.report, options.as_json)
def command(
    name: str,
    size: int,
    k: int | None,
    growth: bool,
    up_to: int | None,
    count: bool,
    engine: str,
    timeout: float | None,
    report: str | None,
    as_json: bool,
) -> int:
    """Find the VC dimension of CLASS by solver, with a shattered set as its witness.

    CLASS is monomial, positive-monomial, clause, threshold, k-term-dnf, k-clause-cnf, k-dnf, k-cnf
    or clause-assignment.
    """
    from reductions import learning
    from reductions.cli.output import emit, progress, save_views

    result: learning.GrowthResult | learning.DimensionResult
    with progress(f"searching {name}"):
        if growth or up_to is not None or count:
            up_to = 0 if count and not growth and up_to is None else up_to
            result = learning.growth_function(name, size, k=k, up_to=up_to, timeout=timeout)
        else:
            result = learning.vcdim(name, size, k=k, engine=engine, timeout=timeout)
    emit(result, as_json)
    save_views(result, report)
    return result.exit_status
