"""Strings, matrices and polynomials as the data of source problems."""

from itertools import product
from random import Random
from typing import Annotated

import pytest
from pysat.card import CardEnc
from pysat.formula import CNF, IDPool

from reductions import InvalidInstance, Problem, Reduction, problems, prove, solve, verify
from reductions.fields import (
    AtMost,
    Bound,
    IntegerMatrix,
    Matrix,
    Parts,
    String,
    StringList,
    Strings,
)
from reductions.instances.documents import from_document, to_document
from reductions.instances.generators.exhaustive import instance_spaces
from reductions.instances.generators.random_instances import Style, from_fields
from reductions.instances.generators.shrinking import shrink
from reductions.instances.problem import size_of
from reductions.shapes import Labelling, Subset, Together


def holding(annotation):
    return type("Holding", (Problem,), {"__annotations__": {"data": annotation}})


SYMMETRIC = Annotated[tuple, IntegerMatrix(most=1, symmetric=True, zero_diagonal=True)]
EQUAL = Annotated[tuple, StringList("acgt", same_length=True)]
SIGNED = Annotated[tuple, IntegerMatrix(least=None, most=3, square=True)]
APART = Annotated[tuple, IntegerMatrix(least=1, zero_diagonal=True)]
BELOW = Annotated[tuple, IntegerMatrix(least=-9, most=-1, zero_diagonal=True)]


@pytest.mark.parametrize(
    "annotation", [String, Strings, EQUAL, Matrix, SYMMETRIC, SIGNED, APART, BELOW]
)
def test_instances_are_drawn_listed_and_stored(annotation):
    problem, rng = holding(annotation), Random(0)
    for size in range(7):
        styles = [Style(), Style(awkward_numbers=True, disguised=True)] * 5
        drawn = [from_fields(problem, size, rng, rng.random(), style) for style in styles]
        drawn += [x for space in instance_spaces(problem, size, 200) for x in space.take(0, 9, rng)]
        assert all(size_of(x) == size for x in drawn) and (size < 2 or len(set(drawn)) > 1)
        assert all(from_document(problem, to_document(x)) == x for x in drawn)


@pytest.mark.parametrize(("annotation", "size", "count"), [(String, 5, 32), (SYMMETRIC, 4, 64)])
def test_a_listing_is_complete(annotation, size, count):
    [space] = instance_spaces(holding(annotation), size)
    assert len(set(space.take(0, space.length, Random(0)))) == count


@pytest.mark.parametrize(
    ("annotation", "start", "fails", "least"),
    [
        (String, "abbabba", lambda x: x.count("b") > 1, "bb"),
        (Strings, ["ab", "bbab", ""], lambda x: any("ba" in y for y in x), ("ba",)),
        (EQUAL, ["acgt", "ttga"], lambda x: len(set(x)) > 1, ("c", "a")),
        (Matrix, [[1, 9, 4], [7, 0, 2]], lambda x: any(y > 4 for row in x for y in row), ((5,),)),
        (
            SYMMETRIC,
            [[0, 1, 1], [1, 0, 1], [1, 1, 0]],
            lambda x: any(map(any, x)),
            ((0, 1), (1, 0)),
        ),
    ],
)
def test_shrinking_reaches_a_least_case(annotation, start, fails, least):
    found = shrink(holding(annotation)(start), lambda x: fails(x.data)).data
    assert found in (least, least[::-1])


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: holding(String)("abc"), "not in the alphabet"),
        (lambda: holding(Strings)("ab"), "sequence of strings"),
        (lambda: holding(EQUAL)(["a", "ac"]), "lengths differ"),
        (lambda: holding(Matrix)([[1], [1, 2]]), "differ in length"),
        (lambda: holding(SYMMETRIC)([[0, 1], [0, 0]]), "not symmetric"),
        (lambda: holding(APART)([[0, 0], [1, 0]]), "at least 1"),
        (lambda: holding(APART)([[1, 1], [1, 0]]), "diagonal"),
        (lambda: problems.TravelingSalesman([[0, 1]], 1), "not square"),
        (lambda: problems.TravelingSalesman([[1]], 1), "diagonal"),
        (lambda: problems.Qubo(3, {(0, 1, 2): 1}, 0), "over 2 variables"),
        (lambda: problems.Qubo(1, {(1,): 1}, 0), "not a variable"),
        (lambda: problems.Qubo(1, {0: 1}, 0), "is not .variables, coefficient"),
    ],
)
def test_bad_data_is_refused_with_its_cause(build, cause):
    with pytest.raises(InvalidInstance, match=cause):
        build()


class ClosestString(Problem):
    strings: Annotated[tuple, StringList("01", same_length=True)]
    k: Annotated[int, Bound(least=0)]

    def witness(self):
        return Subset(range(len(self.strings[0]) if self.strings else 0))

    def verify(self, ones):
        return all(
            sum((i in ones) != (x == "1") for i, x in enumerate(string)) <= self.k
            for string in self.strings
        )


class Closest(Reduction):
    source, target, skipped = ClosestString, CNF, 0

    def construct(self, instance):
        cnf, pool = CNF(), IDPool(start_from=20)
        for string in instance.strings:
            differs = [-i if x == "1" else i for i, x in enumerate(string, 1)][self.skipped :]
            cnf.extend(CardEnc.atmost(differs, instance.k, vpool=pool))
        return cnf


def test_a_problem_about_strings_can_be_a_source():
    assert verify(Closest, random=40, size=3, jobs=1).verdict == "holds"
    found = verify(type("Short", (Closest,), {"skipped": 1}), jobs=1).counterexample
    assert (found.kind, sorted(found.instance.strings)) == ("unsound", ["0", "1"])


class SmallestAutomaton(Problem):
    accepted: Strings
    rejected: Strings
    k: Parts

    def witness(self):
        return Together(Labelling(product(range(self.k), "ab"), self.k), Subset(range(self.k)))

    def verify(self, automaton):
        moves, final = automaton

        def accepts(word):
            state = 0
            for letter in word:
                state = moves[state, letter]
            return state in final

        if not self.k:
            return False
        return all(map(accepts, self.accepted)) and not any(map(accepts, self.rejected))


def test_an_automaton_needs_three_states_to_count_in_threes():
    instance = SmallestAutomaton(["", "aaa"], ["a", "aa"], 0)
    assert solve(instance, optimum=True).optimum == 3


class Rows(Problem):
    matrix: Annotated[tuple, IntegerMatrix(most=1, square=True)]
    k: AtMost

    def witness(self):
        return Subset(range(len(self.matrix)))

    def verify(self, chosen):
        n = len(self.matrix)
        covered = all(
            any(i in chosen and self.matrix[i][j] == 1 for i in range(n)) for j in range(n)
        )
        return covered and len(chosen) <= self.k


@pytest.mark.parametrize(("axes", "verdict"), [(1, "holds"), (-1, "violated")])
def test_a_proof_covers_every_matrix(axes, verdict):
    class Copy(Reduction):
        source = target = Rows

        def construct(self, instance):
            rows = instance.matrix
            return Rows(rows if axes > 0 else list(zip(*rows, strict=True)), instance.k)

        def forward(self, instance, chosen):
            return chosen

        backward = forward

    result = prove(Copy, 3, jobs=1)
    assert (result.verdict, result.listed) == (verdict, None)
