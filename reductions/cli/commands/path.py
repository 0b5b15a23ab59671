from typing import Any

import click

from reductions.cli import options
from reductions.cli.files import Written
from reductions.instances.formats.output_kinds import CATALOGUE_PICTURE


@options.command("path", short_help="Find a chain of reductions, or a hardness argument.")
@click.argument(
    "problems", metavar="[[FROM] TO]", nargs=-1, shell_complete=options.complete_problem
)
@click.option(
    "--with",
    "using",
    multiple=True,
    metavar="FILE.py",
    help="Also use the reductions in this file. May be repeated.",
)
@click.option("-k", type=int, help="Find a chain that ends with this fixed k.")
@click.option("--verify", is_flag=True, help="Search each step for a counterexample.")
@click.option("--prove", is_flag=True, help="Prove each step for every size.")
@click.option(
    "--draw",
    type=Written(CATALOGUE_PICTURE),
    metavar="FILE",
    help="Draw the catalogue, with the chain marked, as .svg or .dot.",
)
@options.save_in
@options.report
@options.common
def command(
    problems: tuple[str, ...],
    using: tuple[str, ...],
    draw: str | None,
    report: str | None,
    as_json: bool,
    **rest: Any,
) -> int:
    """Give the chain from FROM to TO with the least growth.

    With TO alone, give the argument from SAT that it is NP-hard and, for a learning problem, what
    follows from that and what does not. A problem is a name from 'reductions list', file.py or
    file.py:ClassName; the reductions in its file join in.
    """
    if len(problems) > 2 or not (problems or (draw and not report)):
        raise click.UsageError("give TO, or FROM and TO, or --draw FILE alone")
    from reductions.cli import output
    from reductions.paths.catalogue_picture import draw_catalogue
    from reductions.paths.finding import path
    from reductions.report.blocks import Verbatim
    from reductions.report.status import PASSED

    if draw and not problems:
        draw_catalogue(draw, using=using)
        output.print_json({"file": draw}) if as_json else output.show([Verbatim(f"Wrote {draw}")])
        return PASSED
    with output.progress("checking the chain"), output.users_prints_aside():
        result = path(*problems, using=using, **rest)
        if draw:
            draw_catalogue(draw, using=using, marked=result.steps)
    output.emit(result, as_json)
    output.save_views(result, report)
    return result.exit_status
