from typing import Any

import click

from reductions.cli import EXIT_STATUS, options
from reductions.instances.formats.names import FORMATS


@click.command("generate", short_help="Write a hard instance whose answer is known.")
@options.problem
@click.option("--size", type=click.IntRange(min=1), help="Vertices, elements or variables.")
@options.k
@click.option(
    "--answer",
    type=click.Choice(["yes", "no"], case_sensitive=False),
    help="[default: yes, or whatever the chosen family gives]",
)
@click.option(
    "--family",
    metavar="NAME",
    help="A family from --families, or networkx:GENERATOR(ARGUMENTS).  [default: the hardest]",
)
@click.option("--families", "listing", is_flag=True, help="List the problem's families, and stop.")
@click.option("--density", type=float, help="Clauses a variable, sets an element, average degree.")
@click.option(
    "--through",
    metavar="REDUCTION",
    shell_complete=options.complete_reduction,
    help="Write the reduction's target, such as a labelled sample.",
)
@click.option("--count", type=int, help="Write a suite of so many, with a manifest, to a folder.")
@click.option("--effort", type=float, metavar="SECONDS", help="Search for a harder instance.")
@options.output
@click.option(
    "--to",
    "--format",
    "to",
    type=click.Choice([*FORMATS, "wcnf", "old-wcnf", "mps"], case_sensitive=False),
    metavar="NAME",
    help="The output's format, whatever its name.",
)
@click.option(
    "--sidecar",
    type=click.Path(),
    metavar="FILE",
    help="Where the answer goes.  [default: OUT.answer.json]",
)
@options.seed
@options.seconds("--timeout", "The limit on solving, where an answer is not constructed.", 60)
@options.jobs
@options.as_json
def command(
    problem: str,
    listing: bool,
    count: int | None,
    output: str,
    to: str | None,
    sidecar: str | None,
    jobs: int | None,
    as_json: bool,
    **request: Any,
) -> int:
    """Generate an instance of PROBLEM: 3sat, coloring, set-splitting or vertex-cover.

    Its witness, or the reason why it has none, goes in a file beside it. A name ending in .cnf,
    .wcnf or .mps gets the instance's encoding.
    """
    from reductions import generation
    from reductions.catalog.finding import find_problem, find_reduction
    from reductions.cli.output import emit, note, print_json, progress, show, users_prints_aside
    from reductions.exchange.records import beside
    from reductions.hard_instances.generated import SIDECAR_SUFFIX, written_format
    from reductions.instances.errors import InputError

    if listing:
        _list_families(problem, as_json)
        return 0
    if sidecar and (count is not None or sidecar == output):
        raise InputError("--sidecar names a second file for a single instance")
    if as_json and output == "-":
        raise InputError(
            "--json needs standard output for itself; give the instance a file with -o"
        )
    through = request["through"]
    written = find_reduction(through).target if through else find_problem(problem)
    try:
        with progress("generating") as update, users_prints_aside():
            if count is None:
                written_format(written, output, to)
                made = generation.generate(problem, **request)
            else:
                suite = generation.generate_suite(
                    problem,
                    count=count,
                    destination=output,
                    format=to,
                    jobs=jobs,
                    progress=update,
                    **request,
                )
    except generation.Undecided as error:
        note(f"undecided: {error}")
        return EXIT_STATUS["undecided"]
    except generation.BrokenReduction as error:
        note(f"violated: {error}")
        return EXIT_STATUS["violated"]
    if count is not None:
        emit(suite, as_json)
        return 0
    record = made.write(output, format=to, sidecar=sidecar)
    answer_file = sidecar or beside(output, SIDECAR_SUFFIX)
    if as_json:
        print_json(record | {"file": output, "sidecar": answer_file and str(answer_file)})
    elif record["file"]:
        show(made, f"Wrote {output}, and its answer to {answer_file}")
    else:
        note(str(made))
    return 0


def _list_families(problem: str, as_json: bool) -> None:
    from reductions.cli.output import print_json, show
    from reductions.generation import families
    from reductions.report.terminal import table

    headings = ("family", "answers", "summary")
    rows = [(x.name, ", ".join(x.answers) or "by solving", x.summary) for x in families(problem)]
    if as_json:
        print_json({"families": [dict(zip(headings, row, strict=True)) for row in rows]})
    else:
        show(table(headings, rows))
