from typing import Any

import click

from reductions.cli import options
from reductions.cli.files import Written
from reductions.instances.formats.output_kinds import PLOT


@options.command("separation", short_help="Time proper against improper learning.")
@click.argument("name", metavar="[CLASS]", default="2-term-dnf")
@click.option(
    "--size",
    "sizes",
    type=click.IntRange(min=1),
    multiple=True,
    metavar="N",
    help="A number of variables; repeat it for more.  [default: grow until the limit is passed]",
)
@click.option(
    "--limit", default=2.0, show_default=True, help="CPU seconds for one run of the proper learner."
)
@click.option("--repeats", default=3, show_default=True, help="Samples of each size.")
@click.option("--plot", type=Written(PLOT), help="Draw it, in .svg, .png or .pdf.")
@options.together(options.timeout, options.seed, options.report, options.as_json)
def command(
    name: str,
    sizes: tuple[int, ...],
    plot: str | None,
    report: str | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Fit the same growing samples with a hypothesis of CLASS, and with one of a larger class.

    CLASS is 2-term-dnf (the default), 3-clause-cnf or clause-assignment.
    """
    from reductions.cli.output import emit, note, progress, save_views
    from reductions.learning.timings import separation
    from reductions.report.plots import plot_format

    if plot:
        plot_format(plot)
    with progress(f"learning {name}") as update:
        result = separation(name, sizes or None, progress=update, **settings)
    if plot != "-":
        emit(result, as_json)
    if plot and result.timings:
        result.write_plot(plot)
        note(f"saved the plot in {plot}")
    save_views(result, report)
    return result.exit_status
