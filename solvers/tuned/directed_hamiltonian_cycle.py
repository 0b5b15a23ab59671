from typing import Any

from instances.logic import edges_of
from instances.problems import DirectedHamiltonianCycle
from solvers.methods.cycles import hamiltonian_cycle
from solvers.run import No, Run


def decide(instance: DirectedHamiltonianCycle, run: Run) -> list[Any] | No:
    if len(instance.graph) < 2:
        return No("a cycle needs 2 vertices")
    return hamiltonian_cycle(instance.graph, edges_of(instance.graph), run, directed=True)
