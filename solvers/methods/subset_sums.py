"""Numbers that add up to a total, by listing the sums that can be reached, while those are few."""

from collections.abc import Sequence

from reductions.solvers.budget import Budget
from reductions.solvers.run import No

_TABLE_BITS = 1 << 30
_LISTED_SUMS = 1 << 20


def adding_up_to(numbers: Sequence[int], total: int, budget: Budget) -> set[int] | No | None:
    """Their positions; or None if there are too many sums to list."""
    if total > sum(numbers):
        return No("the total is more than all the numbers together")
    if len(numbers) * total <= min(_TABLE_BITS, 2000 << len(numbers) // 2):
        return _by_table(numbers, total, budget)
    if 1 << (len(numbers) + 1) // 2 <= _LISTED_SUMS and total.bit_length() <= 512:
        return _meeting_in_the_middle(numbers, total, budget)
    return None


def _by_table(numbers: Sequence[int], total: int, budget: Budget) -> set[int] | No:
    """Bit s of row i says whether some of the first i numbers add up to s."""
    rows, kept = [1], (2 << total) - 1
    for number in numbers:
        budget.spend(1 + total / 2000)
        rows.append(rows[-1] if number > total else (rows[-1] | rows[-1] << number) & kept)
    if not rows[-1] >> total:
        return No()
    chosen = set()
    for place in reversed(range(len(numbers))):
        if not rows[place] >> total & 1:
            chosen.add(place)
            total -= numbers[place]
    return chosen


def _meeting_in_the_middle(numbers: Sequence[int], total: int, budget: Budget) -> set[int] | No:
    halves = []
    for places in (range(0, len(numbers), 2), range(1, len(numbers), 2)):
        ways = {0: 0}
        for place in places:
            budget.spend(len(ways) / 3)
            number, bit = numbers[place], 1 << place
            ways |= {s + number: way | bit for s, way in ways.items() if s + number <= total}
        halves.append(ways)
    for amount, way in halves[0].items():
        if (rest := halves[1].get(total - amount)) is not None:
            return {place for place in range(len(numbers)) if (way | rest) >> place & 1}
    return No()
