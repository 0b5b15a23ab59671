"""Every command's files are held to the rule on overwriting before the command starts.

A parameter of type `Written` names an output. Any other `click.Path` names an input.
"""

from collections.abc import Iterable
from typing import Any

import click

from reductions.instances.formats.output_kinds import OutputKind
from reductions.instances.formats.overwriting import Output, check_outputs


class Written(click.Path):
    """If other options decide the kind, give None, and call `check_files` once it is known."""

    def __init__(self, kind: OutputKind | None) -> None:
        super().__init__(file_okay=not (kind and kind.is_folder), readable=False, allow_dash=True)
        self.kind = kind


class CheckedCommand(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        check_files()
        return super().invoke(ctx)


def check_files(**known: Iterable[Output]) -> None:
    """Check the running command's files. A keyword gives all that the parameter so named writes."""
    context = click.get_current_context()
    outputs: list[Output] = []
    inputs: list[str] = []
    for parameter in context.command.params:
        value = context.params.get(str(parameter.name))
        if parameter.name in known:
            outputs += known[parameter.name]
        elif isinstance(parameter.type, Written) and value:
            # A command may turn out not to write what goes to standard output by default.
            if parameter.type.kind or value != "-":
                outputs.append(Output(value, parameter.type.kind))
        elif isinstance(parameter.type, click.Path) and value:
            inputs += value if isinstance(value, tuple) else [value]
    check_outputs(outputs, inputs)
