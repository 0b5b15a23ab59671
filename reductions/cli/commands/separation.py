import click

from reductions.cli import EXIT_STATUS, options


@click.command("separation", short_help="Time proper against improper learning.")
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
@click.option("--plot", type=click.Path(dir_okay=False), help="Draw it, in .svg, .png or .pdf.")
@options.together(options.timeout, options.seed, options.as_json)
def command(
    name: str,
    sizes: tuple[int, ...],
    limit: float,
    repeats: int,
    plot: str | None,
    timeout: float | None,
    seed: int,
    as_json: bool,
) -> int:
    """Fit the same growing samples with a hypothesis of CLASS, and with one of a larger class.

    CLASS is 2-term-dnf (the default), 3-clause-cnf or clause-assignment.
    """
    from reductions.cli.output import emit, note, progress
    from reductions.learning.separating import separation
    from reductions.report.plots import plot_format

    if plot:
        plot_format(plot)
    with progress(f"learning {name}") as update:
        result = separation(
            name,
            sizes or None,
            limit=limit,
            repeats=repeats,
            seed=seed,
            timeout=timeout,
            progress=update,
        )
    if plot != "-":
        emit(result, as_json)
    if plot and result.timings:
        result.write_plot(plot)
        note(f"saved the plot in {plot}")
    return 0 if result.finished else EXIT_STATUS["undecided"]
