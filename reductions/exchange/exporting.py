"""Write an instance's encoding for an outside solver, with the map that leads back."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from reductions.catalog.chain import is_catalogued
from reductions.catalog.finding import ReductionLike
from reductions.exchange import sidecars
from reductions.exchange.reducing import instance_blocks
from reductions.exchange.targets import reduction_from
from reductions.instances.documents import to_document
from reductions.instances.errors import InputError
from reductions.instances.formats import atomic_output
from reductions.instances.problem import Problem, layout, summary_of
from reductions.report.blocks import Block, Headline, OnPage, Verbatim
from reductions.report.result import Result
from reductions.round_trips.check import reduce
from reductions.solvers.budget import Budget
from reductions.solvers.decide import Solver
from reductions.solvers.export.encoding import CNF, FORMATS, MPS, Encoding, Options, format_of
from reductions.solvers.export.span import Span, sufficient_span
from reductions.solvers.optimum import optimize

FORMAT, VERSION = "reductions-variable-map", 2
MAP_SUFFIX = ".map.json"
_WORK_FOR_PARTS = 300_000


@dataclass(frozen=True)
class Exported(Result):
    file: str
    map_file: str | None
    encoding: Encoding
    variable_map: dict[str, Any]
    """What the map file holds. `decode` takes either."""

    def to_json(self) -> dict[str, Any]:
        shown = ("encoding", "variables", "objective")
        return {
            "problem": self.encoding.instance.problem_name,
            "file": self.file,
            "map": self.map_file,
            **{key: self.variable_map[key] for key in shown},
        }

    def blocks(self) -> list[Block]:
        instance, options = self.encoding.instance, self.encoding.options
        subject = f"{instance.problem_name} ({summary_of(instance, bound=not options.optimise)})"
        lines = [
            f"Wrote {self.file}: {'the optimum of ' * options.optimise}{subject} as "
            f"{options.format}, with {self.encoding.formula.variables:,} Boolean variables"
        ]
        lines += [f"Wrote {self.map_file}, for 'reductions decode'"] * bool(self.map_file)
        objective = self.encoding.objective
        if options.format == MPS and objective and objective.sign < 0:
            lines += ["The program minimises, so the optimum is its objective value negated"]
        if options.weight_bound:
            lines += ["The weights are bounded, so a solver's no, or its optimum, proves nothing"]
        return [
            OnPage([Headline(f"{subject} as {options.format}")]),
            Verbatim("\n".join(lines)),
            *instance_blocks(instance, has_bound=not options.optimise),
        ]


def export(
    instance: Problem,
    destination: str | Path,
    *,
    format: str | None = None,
    through: ReductionLike | None = None,
    optimum: bool = False,
    weight_bound: int | None = None,
    map_file: str | Path | None = None,
) -> Exported:
    """Write the encoding as cnf, wcnf, old-wcnf or mps, and its map to ``DESTINATION.map.json``.

    WCNF always asks for the optimum, and MPS does with ``optimum``. With ``through``, the
    reduction's target is encoded, and `decode` leads back to a witness for this instance.
    """
    if not isinstance(instance, Problem):
        raise InputError(f"expected an instance of a problem, got {instance!r:.80}")
    name = format or format_of(destination) or (CNF if str(destination) == "-" else None)
    if name is None:
        raise InputError(f"{destination}: its name does not say which of {', '.join(FORMATS)}")
    options = Options(name, optimum or name not in (CNF, MPS), weight_bound)
    reduction = None if through is None else reduction_from(type(instance), through)
    subject = instance if reduction is None else reduce(reduction, instance)
    parts = _enough_parts(subject) if options.optimise else None
    bound = layout(type(subject)).bound if options.optimise else None
    span = sufficient_span(subject, bound) if bound and not bound.counts_parts else None
    encoding = encoding_of(subject, options, parts, span)
    lines = encoding.lines()  # A refusal must come before an earlier export's map is removed.
    map_file = map_file or sidecars.beside(destination, MAP_SUFFIX)
    with sidecars.rewriting(map_file) as members:
        with atomic_output(destination) as stream:
            digest = digest_of(lines, stream)
        described = reduction and {"name": reduction.name, "built_in": is_catalogued(reduction)}
        stored = {
            "encoding": asdict(options),
            "sha256": digest,
            "most_parts": parts,
            "span": span and list(span),
            "reduction": described,
            **meaning_of(encoding),
            "instance": to_document(instance),
        }
        members |= sidecars.record(FORMAT, stored, VERSION)
    return Exported(str(destination), str(map_file) if map_file else None, encoding, members)


def encoding_of(
    instance: Problem, options: Options, parts: int | None, span: Span | None
) -> Encoding:
    if parts is not None:
        instance = instance.replace(**{str(layout(type(instance)).bound_name): parts})
    return Encoding(instance, options, span)


def meaning_of(encoding: Encoding) -> dict[str, Any]:
    """The members of a map that say what a model stands for."""
    objective = encoding.objective
    return {
        "variables": encoding.formula.variables,
        "objective": objective and {"offset": objective.offset, "sign": objective.sign},
        "witness": encoding.legend,
    }


def digest_of(lines: Iterable[str], stream: IO[str] | None = None) -> str:
    """The hash of the text, which is copied to the stream if there is one."""
    digest = hashlib.sha256()
    for line in lines:
        digest.update(f"{line}\n".encode())
        if stream:
            stream.write(f"{line}\n")
    return digest.hexdigest()


def _enough_parts(instance: Problem) -> int | None:
    """A number of colours, clauses or terms that the optimum does not exceed."""
    bound = layout(type(instance)).bound
    if bound is None or not bound.counts_parts:
        return None
    budget = Budget()
    work = _WORK_FOR_PARTS
    while True:
        with budget.limited(work=work):
            best = optimize(instance, Solver(budget=budget), confirm=False).solution
        if best.answer == "no":
            return 1  # No number of parts will do, and the encoding will say so.
        if best.bounds and best.bounds[1] is not None:
            return best.bounds[1]  # type: ignore[no-any-return]
        work *= 4
