"""The two learners' times against the size of the sample, on logarithmic axes."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reductions.learning.separating import SeparationResult

INCHES = 7.5, 4.6
_SHORTEST = 1e-5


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
