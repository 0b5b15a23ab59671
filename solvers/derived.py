"""The solver that every problem gets from its definition: its verifier, run on unknowns."""

from collections.abc import Iterator
from random import Random
from typing import Any

from instances.errors import InputError, UnknownValueError
from instances.logic.circuit import Circuit
from instances.logic.formula import Formula
from instances.logic.unknown import Unknown
from instances.logic.values import Bit
from instances.problem import Problem
from solvers.budget import OutOfBudget
from solvers.query import Query
from solvers.run import No, Run


class Model:
    """An instance's plain encoding."""

    def __init__(self, instance: Problem, run: Run) -> None:
        self.circuit = Circuit(run.budget.spend)
        self.witness = instance.witness_shape.unknown(self.circuit)
        try:
            verdict = instance.verify(self.witness)
        except (OutOfBudget, UnknownValueError):
            raise
        except Exception as error:
            # If it also fails on a known witness, that is the error to report.
            if valuation := Query(self.circuit, [], run).solve():
                instance.is_witness(valuation(self.witness))
            cause = UnknownValueError(f"it fails on an unknown witness with {error!r}")
            raise cause.with_traceback(error.__traceback__) from None
        if self.circuit.misuse:
            raise self.circuit.misuse
        if not isinstance(verdict, Bit) and (isinstance(verdict, Unknown) or verdict not in (0, 1)):
            found = "None" if verdict is None else f"a {type(verdict).__name__}"
            raise InputError(
                f"{type(instance).__name__}.verify returned {found}, not a truth value"
            )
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
