from reductions.cli import options


@options.command("list", short_help="List the reductions and the problems.")
@options.report
@options.as_json
def command(report: str | None, as_json: bool) -> None:
    """List the reductions and the problems that can be named."""
    from reductions.cli.output import emit, save_views
    from reductions.describing import catalogue

    listed = catalogue()
    emit(listed, as_json)
    save_views(listed, report)
