"""A split is a colouring with two colours in which no set has only one."""

from typing import Any

from reductions.instances.problems import SetSplitting
from reductions.solvers.methods.coloring import Coloring
from reductions.solvers.run import No, Run


def decide(instance: SetSplitting, run: Run) -> set[Any] | No:
    number = {element: place for place, element in enumerate(instance.elements)}
    sets = [sorted(map(number.__getitem__, members)) for members in instance.sets]
    colours = Coloring(len(number), sets, run).solve(2, "elements")
    if isinstance(colours, No):
        return colours
    return {element for element, colour in zip(number, colours, strict=True) if colour}
