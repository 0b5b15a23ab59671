import click

from reductions.cli import EXIT_STATUS, options


@click.command("decode", short_help="Turn an outside solver's model into a checked witness.")
@click.argument("variable_map", metavar="MAP", type=click.Path())
@click.argument("model", type=click.Path(allow_dash=True))
@click.option("--problem", metavar="FILE.py", help="The problem, if it is your own.")
@click.option("--through", metavar="FILE.py", help="The reduction, if it is your own.")
@options.as_json
def command(
    variable_map: str, model: str, problem: str | None, through: str | None, as_json: bool
) -> int:
    """Read a solver's output from MODEL, or from standard input for -, and check its witness.

    MAP is the .map.json file that 'reductions export' wrote, or the encoding beside it.
    """
    from pathlib import Path

    from reductions import generation
    from reductions.cli.output import emit, note, users_prints_aside
    from reductions.exchange.exporting import MAP_SUFFIX

    if Path(variable_map + MAP_SUFFIX).is_file():
        variable_map += MAP_SUFFIX
    try:
        with users_prints_aside():
            decoded = generation.decode(variable_map, model, problem=problem, through=through)
    except generation.BrokenReduction as error:
        note(f"violated: {error}")
        return EXIT_STATUS["violated"]
    emit(decoded, as_json)
    return 0
