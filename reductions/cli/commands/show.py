from reductions.cli import options


@options.command("show", short_help="Explain a reduction, with a worked example.")
@options.reduction
@options.report
@options.as_json
def command(reduction: str, report: str | None, as_json: bool) -> None:
    """Give the claim of REDUCTION, its construction, and a worked example."""
    from reductions.cli.output import emit, save_views, users_prints_aside
    from reductions.describing import describe

    with users_prints_aside():
        description = describe(reduction)
    emit(description, as_json)
    save_views(description, report)
