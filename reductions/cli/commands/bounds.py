import click

from reductions.cli import options


@click.command("bounds", short_help="How many examples it takes to learn a class.")
@click.argument("name", metavar="CLASS")
@click.option("--size", type=int, required=True, metavar="N", help="The number of variables.")
@click.option("-k", type=int, help="The class's k, unless its name has it, as 3-cnf does.")
@click.option("--epsilon", type=float, required=True, help="The error allowed above the best.")
@click.option("--delta", type=float, required=True, help="The probability of failure allowed.")
@click.option("--theorem", metavar="NUMBER", help="Only this one: 2.2, 2.3, or 5.1 to 5.4.")
@options.as_json
def command(
    name: str,
    size: int,
    k: int | None,
    epsilon: float,
    delta: float,
    theorem: str | None,
    as_json: bool,
) -> int:
    """Give the upper and lower bounds of Anthony (2002) on the sample complexity of CLASS.

    CLASS is any that 'learn' takes, or positive-monomial.
    """
    from reductions.cli.output import emit
    from reductions.learning.sample_bounds import bounds

    emit(bounds(name, size, epsilon, delta, k=k, theorem=theorem), as_json)
    return 0
