from decimal import Decimal
from typing import Any

import click

from reductions.cli import options

_MOST_STEPS = 10_000


def _numbers(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
    """Numbers with commas between them, each of which may be FIRST:LAST:STEP."""
    if text is None:
        return None
    try:
        numbers = [number for part in text.split(",") for number in _expanded(part)]
        if parameter.name == "densities":
            return list(map(float, numbers))
        if any(number % 1 for number in numbers):
            raise click.BadParameter("a size must be a whole number")
        return list(map(int, numbers))
    except (ArithmeticError, ValueError):
        raise click.BadParameter("expected a list such as 50,100 or a range: 50:200:25") from None


def _expanded(part: str) -> list[Decimal]:
    if ":" not in part:
        return [Decimal(part)]
    first, last, step = map(Decimal, part.split(":"))
    if step <= 0 or not 0 <= (last - first) / step <= _MOST_STEPS:
        raise click.BadParameter(f"FIRST:LAST:STEP must rise, in at most {_MOST_STEPS:,} steps")
    return [first + i * step for i in range(int((last - first) / step) + 1)]


@click.command("hardness", short_help="Measure solvers' effort over sizes and densities.")
@click.argument("subject", metavar="PROBLEM|REDUCTION")
@click.option(
    "--size",
    "--sizes",
    "sizes",
    callback=_numbers,
    metavar="LIST",
    default="100",
    show_default=True,
    help="Such as 100, or 50,100, or 50:200:25.",
)
@click.option(
    "--density",
    "--densities",
    "densities",
    callback=_numbers,
    metavar="LIST",
    help="Clauses a variable, sets an element, or average degree; such as 3:6:0.25.",
)
@options.k
@click.option(
    "--family",
    default="random",
    show_default=True,
    metavar="NAME",
    help="As for generate; 'hardest' is the one that it chooses.",
)
@click.option("--answer", type=click.Choice(["yes", "no"]), help="Only instances with this answer.")
@options.through("Measure the reduction's targets too.")
@click.option("--samples", default=20, show_default=True, help="Instances at each point.")
@click.option(
    "--solver",
    "solvers",
    type=click.Choice(["cadical", "glucose", "minisat"], case_sensitive=False),
    multiple=True,
    default=["cadical", "glucose"],
    help="May be repeated.  [default: cadical and glucose]",
)
@click.option(
    "--max-conflicts", default=100_000, show_default=True, help="Stop a run here, as censored."
)
@options.seconds("--timeout", "Also stop each run after this long. Counts then depend on load.")
@options.written_file("--csv", "FILE", "Write the table as CSV.")
@options.written_file("--plot", "FILE", "Write the plot as .svg, .png or .pdf.")
@options.report
@options.seed
@options.jobs
@options.as_json
def command(
    subject: str,
    family: str,
    through: str | None,
    csv: str | None,
    plot: str | None,
    report: str | None,
    as_json: bool,
    **sweep: Any,
) -> int:
    """Give the share of yes-instances, and the conflicts that stock SAT solvers need.

    For a REDUCTION, both its source and its target are measured. One size of the random family is
    swept across its phase transition, unless --density says otherwise.
    """
    from reductions import generation
    from reductions.cli.output import emit, progress, save_views, users_prints_aside
    from reductions.exchange.targets import problem_and_reduction
    from reductions.report.plots import plot_format

    problem, reduction = problem_and_reduction(subject, through)
    if plot:
        plot_format(plot)
    with progress("measuring") as update, users_prints_aside():
        chosen = None if family == "hardest" else family
        result = generation.hardness(
            problem, family=chosen, through=reduction, progress=update, **sweep
        )
    if csv:
        result.write_csv(csv)
    if plot:
        result.write_plot(plot)
    if "-" not in (csv, plot):
        emit(result, as_json)
    save_views(result, report)
    return result.exit_status
