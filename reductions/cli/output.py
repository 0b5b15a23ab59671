"""Results go to standard output; progress and remarks go to standard error."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from io import TextIOWrapper
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from reductions.instances.formats.output_kinds import COUNTEREXAMPLE_PICTURE, PAGE
from reductions.runtime.progress import Progress

if TYPE_CHECKING:
    from reductions.report.blocks import Block
    from reductions.report.result import Result

_SECONDS_BETWEEN_LOG_LINES = 30


def emit(result: "Result", as_json: bool, notes: Sequence[str] = ()) -> None:
    """Print a result, with the notes on how its input was read."""
    if as_json:
        print_json(result.to_json() | ({"notes": list(notes)} if notes else {}))
    else:
        from reductions.report.blocks import Verbatim

        show([*result.blocks(), *(Verbatim(f"Note: {line}") for line in notes)])


def save_views(
    result: Any, report: str | None, svg: str | None = None, notes: Sequence[str] = ()
) -> None:
    """Write the page and the picture that were asked for."""
    from reductions.instances.formats import atomic_output

    if report:
        from reductions.report.web.page import page

        with atomic_output(report, PAGE) as file:
            file.write(page(result.blocks(), click.get_current_context().obj, notes))
    if svg and (picture := _counterexample_svg(result)):
        with atomic_output(svg, COUNTEREXAMPLE_PICTURE) as file:
            file.write(picture)
    elif svg:
        note(f"there is no counterexample, so {svg} was not written")


def _counterexample_svg(result: Any) -> str | None:
    if hasattr(result, "results"):
        return next((record.svg for record in result.results if record.svg), None)
    found = getattr(result, "result", result).counterexample
    return found.to_svg() if found else None


def finish(result: "Result", as_json: bool, report: str | None) -> int:
    """Print a result, write its page if one is asked for, and give its exit status."""
    emit(result, as_json)
    save_views(result, report)
    return result.exit_status


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data))


def show(blocks: Sequence["Block"]) -> None:
    from reductions.report.terminal import console, rendered

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    terminal = console(sys.stdout)
    with terminal.capture() as captured:
        terminal.print(rendered(blocks), crop=False)
    sys.stdout.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))
    sys.stdout.flush()


def note(message: str) -> None:
    from reductions.report.blocks import harmless

    print(harmless(message), file=sys.stderr)


def users_prints_aside() -> AbstractContextManager[Any]:
    """Send what a user's code prints to standard error, away from the result."""
    return redirect_stdout(sys.stderr)


def certified(result: Any, bundle: str | None, timeout: float | None) -> Any:
    """The result as it is or, if a bundle is asked for, with its audited evidence."""
    if bundle is None:
        return result
    from reductions.certificates.certify import certify

    return certify(result, bundle, timeout=timeout)


@contextmanager
def progress(description: str) -> Iterator[Progress]:
    """A bar on a terminal, and an occasional line elsewhere."""
    if not sys.stderr.isatty():
        yield _logger()
        return
    from rich import progress as bars

    from reductions.report.blocks import harmless
    from reductions.report.terminal import console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn()
    with bars.Progress(
        *columns,
        bars.TimeElapsedColumn(),
        console=console(sys.stderr),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        refresh_per_second=5,
    ) as bar:
        task = bar.add_task(harmless(description), total=None)

        def update(text: str, done: float = 0, total: float | None = None) -> None:
            # A full bar would stop its clock, and another stage may follow.
            bar.update(task, description=harmless(text), completed=done, total=total and total + 1)

        yield update


def _logger() -> Progress:
    last = monotonic()

    def update(text: str, done: float = 0, total: float | None = None) -> None:
        nonlocal last
        if monotonic() - last > _SECONDS_BETWEEN_LOG_LINES:
            last = monotonic()
            note(f"{text} ({done / total:.0%})" if total else text)

    return update
