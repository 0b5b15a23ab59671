"""The solver that every problem gets from its definition: its verifier, run on unknowns."""

from collections.abc import Iterator
from random import Random
from typing import Any

from instances.logic.circuit import Circuit
from instances.logic.formula import Formula
from instances.problem import Problem
from solvers.query import Query
from solvers.run import No, Run


class Model:
    """An instance's plain encoding."""

    def __init__(self, instance: Problem, run: Run) -> None:
        self.circuit = Circuit(run.budget.spend)
        self.witness = instance.witness_shape.unknown(self.circuit)
        verdict = instance.verify(self.witness)
        if self.circuit.misuse:
            raise self.circuit.misuse
        self.query = Query(self.circuit, [verdict, *self.circuit.obligations], run)

    @property
    def formula(self) -> Formula:
        return self.query.lowering.formula


def decide(instance: Problem, run: Run) -> Any:
    model = Model(instance, run)
    valuation = model.query.solve()
    return No() if valuation is None else valuation(model.witness)


def all_witnesses(instance: Problem, run: Run, rng: Random) -> Iterator[Any]:
    """Every witness, in a scattered order. One with several encodings may come more than once.

    Of threshold functions, it gives one for each way of labelling the sample.
    """
    model = Model(instance, run)
    while True:
        model.query.scatter(rng)
        valuation = model.query.solve()
        if valuation is None:
            return
        yield valuation(model.witness)
        model.query.exclude(valuation)
