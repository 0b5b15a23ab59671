"""The values of a label column, as true and false."""

from instances.errors import InputError
from instances.formats.cells import FALSE, MINUS_ONE, TRUE, bit_of, is_missing, is_name
from instances.formats.source import quoted
from instances.formats.tables import Table


class Labels:
    """Collects a column's cells. It must be Boolean, or hold exactly two words."""

    def __init__(self, table: Table, column: int) -> None:
        self._table, self._column = table, column
        self._values: list[str] = []
        self._value_of: dict[str, str] = {}
        self._first: dict[str, tuple[int, str]] = {}
        """The line and the spelling with which each value first appears."""

    def add(self, line: int, cell: str) -> None:
        if cell not in self._value_of:
            value = bit_of(cell) or " " + cell.strip().casefold()
            self._value_of[cell] = value
            self._first.setdefault(value, (line, cell.strip()))
            if is_missing(cell):
                raise self._error(value, "a label may not be missing")
            if len(self._first) > 2:
                strangers = [seen for seen in self._first if seen not in (FALSE, TRUE)]
                culprit = strangers[0] if len(strangers) == 1 else value
                raise self._error(culprit, "a label has only two values")
        self._values.append(self._value_of[cell])

    def truths(self) -> list[bool]:
        """The labels so far. Notes which column they are from, and which value counts as 1."""
        positive = self._positive()
        _, spelling = self._first.get(positive, (0, "1"))
        meaning = "" if spelling == "1" else f"; {quoted(spelling)} counts as 1"
        last = self._column == self._table.width - 1 and not self._table.names
        place = self._table.describe(self._column) + (", the last" if last else "")
        self._table.source.notes.append(f"the label is {place}{meaning}")
        return [value == positive for value in self._values]

    def _positive(self) -> str:
        values = self._first.keys()
        if values <= {FALSE, TRUE} or values <= {MINUS_ONE, TRUE}:
            return TRUE
        words = {cell.casefold(): value for value, (_, cell) in self._first.items()}
        if words.keys() == {"+", "-"}:
            return words["+"]
        # A letter such as the f of f and m is a word here, though alone it would mean false.
        letters = all(len(word) == 1 and word.isalpha() for word in words)
        if len(words) == 2 and (letters or all(map(is_name, words))):
            return words[max(words)]
        stranger = next(value for value in values if value not in (FALSE, TRUE))
        raise self._error(stranger, "labels must be 0 and 1, another Boolean pair, or two words")

    def _error(self, value: str, rule: str) -> InputError:
        line, cell = self._first[value]
        return self._table.source.error(
            f"{self._table.describe(self._column)} holds {quoted(cell)}, but {rule}; "
            "if another column is the label, name it with --label",
            line,
        )
