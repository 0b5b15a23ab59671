import click

from reductions.cli import options


@click.command("list", short_help="List the reductions and the problems.")
@options.as_json
def command(as_json: bool) -> None:
    """List the reductions and the problems that can be named."""
    from reductions.cli.output import emit
    from reductions.describing import catalogue

    emit(catalogue(), as_json)
