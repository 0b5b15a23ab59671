from typing import Any

import click

from reductions.cli import options


@options.command("bounds", short_help="How many examples it takes to learn a class.")
@click.argument("name", metavar="CLASS")
@click.option("--size", type=int, required=True, metavar="N", help="The number of variables.")
@click.option("-k", type=int, help="The class's k, unless its name has it, as 3-cnf does.")
@click.option("--epsilon", type=float, required=True, help="The error allowed above the best.")
@click.option("--delta", type=float, required=True, help="The probability of failure allowed.")
@click.option("--theorem", metavar="NUMBER", help="Only this one: 2.2, 2.3, or 5.1 to 5.4.")
@options.report
@options.as_json
def command(report: str | None, as_json: bool, **question: Any) -> int:
    """Give the upper and lower bounds of Anthony (2002) on the sample complexity of CLASS.

    CLASS is any that 'learn' takes, or positive-monomial.
    """
    from reductions.cli.output import emit, save_views
    from reductions.learning.sample_bounds import bounds

    result = bounds(**question)
    emit(result, as_json)
    save_views(result, report)
    return result.exit_status
