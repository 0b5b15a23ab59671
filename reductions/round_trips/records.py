"""What is kept of a search when its reduction's code is not."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reductions.report.result import Judged
from reductions.round_trips.verify import VerifyResult
from reductions.search.tally import Tally


@dataclass
class Record(Judged):
    address: str
    verdict: str
    tally: Tally
    data: dict[str, Any]
    view: Any
    kept_checkpoint: Path | None
    page_parts: list[Any] | None = None
    svg: str | None = None
    """The counterexample, drawn."""

    @classmethod
    def of(cls, result: VerifyResult, pictures: bool) -> "Record":
        data = result.to_json()
        record = cls(
            data["address"],
            result.verdict,
            result.tally,
            data,
            result.__rich__(),
            result.kept_checkpoint,
        )
        if pictures:
            from reductions.report.web.sections import sections

            record.page_parts = sections(result)
            record.svg = result.counterexample.to_svg() if result.counterexample else None
        return record

    def to_json(self) -> dict[str, Any]:
        return self.data

    def __rich__(self) -> Any:
        return self.view
