"""The growth function, the VC dimension and the size of a class."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import comb
from typing import Any

from reductions.catalog.claim import step
from reductions.learning.capacity import bounds
from reductions.learning.capacity.truth_tables import growth_function, largest_shattered
from reductions.lemmas.entries import anthony
from reductions.lemmas.entries.subjects import AboutDegrees, Degree, FunctionClass, subsets
from reductions.lemmas.lemma import Lemma

Family = frozenset[frozenset[Any]]
_JUST_BELOW_E = Fraction(2_718_281_828_459, 10**12)


def shifted(family: Family, x: Any) -> Family:
    """Remove x from each set, unless that gives a set that is already there."""
    return frozenset(each if each - {x} in family else each - {x} for each in family)


def shatters(family: Family, chosen: frozenset[Any]) -> bool:
    return len({each & chosen for each in family}) == 1 << len(chosen)


class _AboutClasses(Lemma):
    over = FunctionClass
    listing_limit = 2600
    random, size, largest = 120, 7, 10

    def accepts(self, instance: FunctionClass) -> bool:
        return len(instance.functions) > 0


class DimensionAndSize(_AboutClasses, id="anthony-3.2"):
    """The VC dimension of a class H is at most log2 |H|."""

    reference = anthony("Definition 3.1 and Theorem 3.2")

    @step
    def definitions_agree(self, instance: FunctionClass) -> bool:
        """The largest m with Π(m) = 2^m is the size of the largest set whose every subset is cut
        out by some function.
        """
        family = frozenset(instance.functions)
        largest = max(len(x) for x in subsets(instance.points) if shatters(family, x))
        self.note(from_growth=instance.dimension, from_subsets=largest)
        return instance.dimension == largest

    @step
    def bound(self, instance: FunctionClass) -> bool:
        """A class of dimension d has at least 2^d functions."""
        self.note(dimension=instance.dimension)
        return len(instance.tables) >= 1 << instance.dimension


class Sauer(_AboutClasses, id="anthony-4.1"):
    """A class of VC dimension d labels m points in at most C(m, 0) + ... + C(m, d) ways."""

    reference = anthony("Theorem 4.1")
    random, size, largest = 60, 7, 9

    def shifts(self, instance: FunctionClass) -> Iterator[tuple[Family, Any]]:
        """Each family on the way down, with the point that is removed next."""
        family = frozenset(instance.functions)
        for x in reversed(instance.points):
            yield family, x
            family = shifted(family, x)

    def final(self, instance: FunctionClass) -> Family:
        family: Family = reduce(shifted, reversed(instance.points), frozenset(instance.functions))
        self.note(shifted_family=family)
        return family

    @step(each="shifts")
    def shift_keeps_size(self, instance: FunctionClass, shift: tuple[Family, Any]) -> bool:
        """Removing a point from each set, where that makes a new set, keeps the number of sets."""
        return len(shifted(*shift)) == len(shift[0])

    @step(each="shifts")
    def shift_shatters_no_more(self, instance: FunctionClass, shift: tuple[Family, Any]) -> bool:
        """What is shattered after a shift was shattered before it."""
        before, after = shift[0], shifted(*shift)
        small = (x for x in subsets(instance.points) if 1 << len(x) <= len(after))
        return all(shatters(before, x) or not shatters(after, x) for x in small)

    @step
    def one_pass_settles(self, instance: FunctionClass) -> bool:
        """After one shift for each point, no further shift changes the family."""
        family = self.final(instance)
        return all(shifted(family, x) == family for x in instance.points)

    @step
    def result_is_down_set(self, instance: FunctionClass) -> bool:
        """That family holds every subset of each of its sets."""
        family = self.final(instance)
        return all(each - {x} in family for each in family for x in each)

    @step
    def its_sets_are_small(self, instance: FunctionClass) -> bool:
        """It shatters each of its sets, and none has more than d points."""
        family = self.final(instance)
        return all(shatters(family, x) and len(x) <= instance.dimension for x in family)

    @step
    def bound(self, instance: FunctionClass) -> bool:
        """The growth function is within the bound, at every m."""
        growth = growth_function(instance.tables, len(instance.points))
        self.note(dimension=instance.dimension, growth=growth)
        return all(x <= bounds.sauer_bound(instance.dimension, m) for m, x in enumerate(growth))


class SauerEstimate(AboutDegrees, id="anthony-4.1-estimate"):
    """For n ≥ k ≥ 1, C(n, 0) + ... + C(n, k) is less than (en/k)^k."""

    reference = anthony("Theorem 4.1")
    exhaustive, random, size, largest = 25, 30, 80, 500

    @step
    def chain(self, instance: Degree) -> bool:
        """Weighting term i by (n/k)^(k−i), and then adding the terms past k, raises the sum to
        (n/k)^k (1 + k/n)^n.
        """
        n, k, ratio = instance.n, instance.k, Fraction(instance.n, instance.k)
        terms = [comb(n, i) * ratio ** (k - i) for i in range(n + 1)]
        links = bounds.sauer_bound(k, n), sum(terms[: k + 1]), sum(terms)
        rising = all(low <= high for low, high in pairwise(links))
        return rising and sum(terms) == ratio**k * (1 + 1 / ratio) ** n

    @step
    def bound(self, instance: Degree) -> bool:
        """(1 + k/n)^n is less than e^k, which gives the bound."""
        n, k = instance.n, instance.k
        below = bounds.sauer_bound(k, n) < (_JUST_BELOW_E * n / k) ** k
        return below and (1 + Fraction(k, n)) ** n < _JUST_BELOW_E**k


class SauerIsTight(AboutDegrees, id="anthony-4.1-tight"):
    """The sets of at most k of n points have VC dimension k, and meet Sauer's bound."""

    reference = anthony("remark after Theorem 4.1")
    exhaustive, random, largest = 8, 0, 12

    def tables(self, instance: Degree) -> list[int]:
        return [table for table in range(1 << instance.n) if table.bit_count() <= instance.k]

    @step
    def dimension(self, instance: Degree) -> bool:
        """The largest shattered set has k points."""
        return len(largest_shattered(self.tables(instance), instance.n)) == instance.k

    @step
    def meets_bound(self, instance: Degree) -> bool:
        """The growth function equals the bound, at every m up to n."""
        growth = growth_function(self.tables(instance), instance.n)
        return growth == [bounds.sauer_bound(instance.k, m) for m in range(instance.n + 1)]


class SizeAndDimension(_AboutClasses, id="anthony-4.2"):
    """On {0, 1}^n, the VC dimension is at least log2 |H| / (n + log2 e). If it is at least 3, it
    is at least log2 |H| / n.
    """

    reference = anthony("Theorem 4.2")
    size = 8
    large_dimension = 3

    def cube(self, instance: FunctionClass) -> int:
        """2^n, for the smallest cube that holds the points. The functions are 0 on the rest."""
        self.note(dimension=instance.dimension, functions=len(instance.tables))
        return 1 << max(len(instance.points) - 1, 0).bit_length()

    @step
    def size_is_growth(self, instance: FunctionClass) -> bool:
        """|H| is the growth function at the whole domain."""
        return growth_function(instance.tables, len(instance.points))[-1] == len(instance.tables)

    @step
    def bound(self, instance: FunctionClass) -> bool:
        """|H| is at most (e 2^n)^d."""
        return len(instance.tables) <= (_JUST_BELOW_E * self.cube(instance)) ** instance.dimension

    @step
    def bound_from_three(self, instance: FunctionClass) -> bool:
        """If d is at least 3, |H| is at most 2^(nd)."""
        self.assume(instance.dimension >= self.large_dimension)
        return bool(len(instance.tables) <= self.cube(instance) ** instance.dimension)
