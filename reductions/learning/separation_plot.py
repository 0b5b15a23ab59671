"""The two learners' times against the size of the sample, on logarithmic axes."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from instances.formats import atomic_output
from reductions.generation.sweep_plot import _SETTINGS, _UNDATED, plot_format

if TYPE_CHECKING:
    from reductions.learning.separating import SeparationResult

_SHORTEST = 1e-5


def save(result: "SeparationResult", destination: str | Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    format, picture = plot_format(destination), BytesIO()
    with rc_context(_SETTINGS):
        figure = Figure(figsize=(7.5, 4.6), layout="constrained")
        draw(result, figure)
        figure.savefig(picture, format=format, dpi=130, metadata=_UNDATED[format])
    with atomic_output(destination) as file:
        file.buffer.write(picture.getvalue())


def draw(result: "SeparationResult", figure: Any) -> None:
    axes, sizes = figure.subplots(), [x.size for x in result.timings]
    done = [x for x in result.timings if x.proper_seconds is not None]
    stopped = [x.size for x in result.timings if x.proper_seconds is None]
    proper = [max(x.proper_seconds or 0, _SHORTEST) for x in done]
    axes.plot([x.size for x in done], proper, "o-", color="C3", label=f"proper: {result.title}")
    if stopped:
        label = f"proper, stopped at {result.limit:g} s"
        axes.plot(
            stopped, [result.limit] * len(stopped), "^", color="C3", mfc="w", ms=9, label=label
        )
    improper = [max(x.improper_seconds, _SHORTEST) for x in result.timings]
    axes.plot(sizes, improper, "s-", color="C0", label=f"improper: {result.improper_title}")
    axes.set(xscale="log", yscale="log", xlabel="variables", title="The same samples, two learners")
    axes.set_ylabel(f"CPU seconds, median of {result.repeats}")
    axes.set_xticks(sizes, map(str, sizes))
    axes.yaxis.set_major_formatter("{x:g}")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_formatter("")
    axes.legend(frameon=False)
    figure.supxlabel("On these axes a polynomial is a straight line.", fontsize=8, color="dimgrey")
