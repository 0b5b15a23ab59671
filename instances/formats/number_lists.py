"""Plain lists of integers, or of rows of integers."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from reductions.instances import plain
from reductions.instances.formats.cells import counts_up, integer_in, is_name
from reductions.instances.formats.contents import Contents, Options
from reductions.instances.formats.names import suffix_of
from reductions.instances.formats.source import Source, quoted
from reductions.instances.limits import MAX_ITEMS

_COMMENT = re.compile(r"#(\s|$).*")
_SEPARATOR = re.compile(r"[,;] ?| ")
_COMMA_BETWEEN_DIGITS = re.compile(r"[0-9],[0-9]")


def read_numbers(source: Source, options: Options) -> Contents:
    texts = []
    for line, text in source.lines():
        if text := _COMMENT.sub("", text).strip().strip("[]").strip():
            texts.append((line, text))
            source.within(len(texts) - 1, MAX_ITEMS, "lines of numbers", line)
    headed = bool(texts) and _is_heading(texts[0][1])
    if headed:
        source.notes.append(f"line {texts.pop(0)[0]} is taken for a heading")
    if not texts:
        raise source.error("there is no data; expected integers")
    if options.format != "numbers" and len(texts) > 1 and _numbers_columns(source, *texts[0]):
        cause = "this may be the column numbers that pandas writes"
        raise source.error(f"{cause}; remove it, or keep it with --format numbers", 1)
    # Under a heading, several numbers on a line are several columns.
    width = options.row_width or (1 if headed and len(texts) > 1 else None)
    rows, count = [], 0
    for line, text in texts:
        spaced = len(texts) > 1 or " " in text or '"' in text
        if spaced and not options.row_width and _COMMA_BETWEEN_DIGITS.search(text):
            cause = "a comma may be part of a number or lie between two"
            raise source.error(f"{cause}; remove it or put a space after it", line)
        words = _SEPARATOR.split(" ".join(text.rstrip(",;").split()).replace(" ,", ","))
        if width and len(words) != width:
            expected = plain.counted(width, "number")
            raise source.error(f"expected {expected}, found {quoted(text)}", line)
        count += 1 if width else len(words)
        source.within(count, MAX_ITEMS, "numbers", line)
        rows.append([integer_in(source, word.strip('"'), line) for word in words])
    if options.row_width:
        return Contents((rows,))
    if len(rows) == 2 and rows[0] == [len(rows[1])] != [1] and options.format != "numbers":
        cause = "this may count the numbers below; remove it, or keep it with --format numbers"
        raise source.error(cause, texts[0][0])
    return Contents((list(chain.from_iterable(rows)),))


def _numbers_columns(source: Source, line: int, text: str) -> bool:
    cells = re.split("[,;\t]", text)
    return line == 1 and counts_up(cells) and (len(cells) > 1 or suffix_of(source.name) == ".csv")


def _is_heading(text: str) -> bool:
    return is_name(text) and text.lstrip('"')[:1].isalpha() and not re.search("[0-9]", text)


def number_lines(numbers: Sequence[Any]) -> Iterator[str]:
    if numbers[0] == 0:
        yield "# The first 0 is a number, not a column's heading."
    for entry in numbers:
        yield " ".join(map(plain.text, entry if isinstance(entry, tuple) else [entry]))
