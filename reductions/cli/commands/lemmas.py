from typing import Any

import click

from reductions.cli import options

_COUNT = click.IntRange(min=0)


def _complete(context: click.Context, parameter: click.Parameter, start: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    from reductions.lemmas import all_lemmas

    return [id for id in all_lemmas() if id.startswith(start)] or [CompletionItem(start, "file")]


@options.command("lemmas", short_help="Check the papers' statements, or your own, step by step.")
@click.argument("names", metavar="[ID]...", nargs=-1, shell_complete=_complete)
@click.option("--list", "only_list", is_flag=True, help="Show the statements, and check nothing.")
@click.option("--exhaustive", type=_COUNT, metavar="N", help="Every instance up to this size.")
@click.option("--random", type=_COUNT, metavar="COUNT", help="So many random instances of each.")
@click.option("--size", type=_COUNT, metavar="N", help="The size of the random instances.")
@click.option(
    "--prove", is_flag=True, help="Also prove each step for every size, where that can be."
)
@options.searching
@options.seconds("--call-limit", "How long one step may take on one instance.", 60, least=0.1)
@options.report
@options.common
def command(
    names: tuple[str, ...], only_list: bool, report: str | None, as_json: bool, **search: Any
) -> int:
    """Check each step of each statement; with no ID, every entry for the two papers.

    ID is an id from --list, a pattern such as 'anthony-11*', file.py or file.py:ClassName.
    The exit status is 0 when every true statement holds and every misprint is refuted.
    """
    from reductions.cli.output import emit, progress, save_views
    from reductions.lemmas import check_lemmas, describe_lemmas

    if only_list and report:
        raise click.UsageError(
            "--list checks nothing, so it has no report; leave out one of the two"
        )
    if only_list:
        emit(describe_lemmas(*names), as_json)
        return 0
    with progress("starting") as update:
        outcome = check_lemmas(*names, progress=update, checkpoint=True, **search)
    emit(outcome, as_json)
    save_views(outcome, report)
    return outcome.exit_status
