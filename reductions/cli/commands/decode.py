import click

from reductions.cli import options


@options.command("decode", short_help="Turn an outside solver's model into a checked witness.")
@click.argument("variable_map", metavar="MAP", type=click.Path())
@click.argument("model", type=click.Path(allow_dash=True))
@click.option("--problem", metavar="FILE.py", help="The problem, if it is your own.")
@click.option("--through", metavar="FILE.py", help="The reduction, if it is your own.")
@options.report
@options.as_json
def command(
    variable_map: str,
    model: str,
    problem: str | None,
    through: str | None,
    report: str | None,
    as_json: bool,
) -> int:
    """Read a solver's output from MODEL, or from standard input for -, and check its witness.

    MAP is the .map.json file that 'reductions export' wrote, or the encoding beside it.
    """
    from pathlib import Path

    from reductions import generation
    from reductions.cli.output import finish, users_prints_aside
    from reductions.instances.formats.overwriting import MAP_SUFFIX

    if Path(variable_map + MAP_SUFFIX).is_file():
        variable_map += MAP_SUFFIX
    with users_prints_aside():
        decoded = generation.decode(variable_map, model, problem=problem, through=through)
    return finish(decoded, as_json, report)
