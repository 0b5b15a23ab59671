from typing import Any

import click

from reductions.cli import options
from reductions.instances.formats.names import FORMATS


@click.command("reduce", short_help="Write the target instance.")
@options.reduction
@options.instance_file
@options.output
@click.option(
    "--to",
    type=click.Choice(FORMATS),
    metavar="NAME",
    help="The output's format, whatever its name.",
)
@options.timeout
@options.as_json
def command(
    reduction: str, output: str, to: str | None, timeout: float | None, as_json: bool, **file: Any
) -> None:
    """Apply REDUCTION to the instance in FILE. A sample is written as CSV or JSON.

    Only JSON holds the bound, so only JSON needs -k.
    """
    from reductions.catalog.finding import find_reduction
    from reductions.cli.inputs import blamed_on, load
    from reductions.cli.output import note, print_json, users_prints_aside
    from reductions.instances.errors import InputError
    from reductions.instances.formats import output_format, write_instance
    from reductions.instances.problem import summary_of
    from reductions.round_trips.check import reduce
    from reductions.solvers.budget import Budget

    found = find_reduction(reduction)
    to = to or ("json" if as_json and output == "-" else None)
    loaded = load(found.source, Budget(timeout), **file)
    with blamed_on(file["file"], loaded), users_prints_aside():
        target = reduce(found, loaded.instance)
        keeps_bound = output_format(found.target, output, to) == "json"
        if not loaded.has_bound and (keeps_bound or _data_varies(found, loaded.instance, target)):
            raise InputError("what is written depends on the source's bound; give it with -k")
    write_instance(target, output, format=to)
    summary = summary_of(target, bound=loaded.has_bound)
    if as_json and output != "-":
        print_json(
            {
                "problem": target.problem_name,
                "instance": summary,
                "file": output,
                "notes": loaded.notes,
            }
        )
        return
    for line in loaded.notes:
        note(f"Note: {line}")
    if output != "-":
        print(f"Wrote {output}: {target.problem_name} ({summary})")


def _data_varies(reduction: Any, instance: Any, target: Any) -> bool:
    """Whether anything but the target's own bound changes with the source's bound."""
    from reductions.instances.problem import layout, size_of
    from reductions.round_trips.check import reduce

    own, theirs = str(layout(reduction.source).bound_name), layout(reduction.target).bound_name
    moved = min(size_of(instance), getattr(instance, own) + 2)
    other = reduce(reduction, instance.replace(**{own: moved}))
    return bool((other.replace(**{theirs: getattr(target, theirs)}) if theirs else other) != target)
