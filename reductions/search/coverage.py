"""Where a search's instances came from, as a table."""

from collections.abc import Sequence
from itertools import groupby

from reductions.report.blocks import Table
from reductions.search.plan import Stage


def by_origin(stages: Sequence[Stage], counts: Sequence[str] = ()) -> Table:
    """Stages that differ only in size share a row."""

    def scope(stage: Stage) -> str:
        sampled = stage.phase in ("listed", "classes") and not stage.complete
        return f"part of: {stage.scope}" if sampled else stage.scope

    rows = []
    for text, group in groupby((stage for stage in stages if stage.tally.instances), scope):
        alike = list(group)
        sizes = sorted({size for stage in alike for size in stage.tally.sizes_with()})
        span = "–".join(map(str, dict.fromkeys(sizes[:1] + sizes[-1:])))
        x = sum((stage.tally for stage in alike[1:]), alike[0].tally)
        rows.append((span, text, x.instances, *(getattr(x, name) for name in counts)))
    return Table(("size", "instances checked", "count", *counts), rows)
