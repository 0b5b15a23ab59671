"""Plain lists of integers, or of rows of integers."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from instances import plain
from instances.formats.contents import Contents, Options
from instances.formats.source import Source, quoted
from instances.limits import MAX_ITEMS

_WORD = re.compile(r'[^\s,;"\[\]]+')
_COMMA_IN_A_NUMBER = re.compile(r"[0-9],[0-9]")


def read_numbers(source: Source, options: Options) -> Contents:
    texts = [(n, text) for n, line in source.lines() if (text := line.partition("#")[0].strip())]
    if texts and not re.search("[0-9]", texts[0][1]):
        source.notes.append(f"line {texts.pop(0)[0]} is taken for a heading")
    rows, count = [], 0
    for line, text in texts:
        spaced = len(texts) > 1 or " " in text
        if spaced and not options.row_width and _COMMA_IN_A_NUMBER.search(text):
            cause = "a comma may be part of a number or lie between two; put a space after it"
            raise source.error(f"in {quoted(text)}, {cause} or remove it", line)
        if not (words := _WORD.findall(text)):
            continue
        if options.row_width and len(words) != options.row_width:
            raise source.error(f"expected {options.row_width} numbers, found {len(words)}", line)
        count += 1 if options.row_width else len(words)
        source.within(count, MAX_ITEMS, "numbers", line)
        rows.append([_integer(source, word, line) for word in words])
    if not rows:
        raise source.error("there is no data; expected integers")
    if options.row_width:
        return Contents((rows,))
    if len(rows) == 2 and rows[0] == [len(rows[1])] != [1] and not options.format:
        cause = "this may count the numbers below; remove it, or keep it with --format numbers"
        raise source.error(cause, texts[0][0])
    return Contents((list(chain.from_iterable(rows)),))


def _integer(source: Source, word: str, line: int) -> int:
    """Hexadecimal is for numbers too long for Python to convert from decimal."""
    if re.fullmatch("-?0x[0-9a-f]+", word):
        return int(word, 16)
    return source.integers([word], line)[0]


def number_lines(numbers: Sequence[Any]) -> Iterator[str]:
    for entry in numbers:
        yield " ".join(map(plain.text, entry if isinstance(entry, tuple) else [entry]))
