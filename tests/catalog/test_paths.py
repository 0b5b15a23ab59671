import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from reductions import InputError, check, draw_catalogue, path, problems
from reductions.catalog.polynomial import Polynomial
from reductions.catalog.registry import all_problems, built_in_problems, built_in_reductions

PICTURE = Path(__file__).parents[2] / "docs" / "catalogue.svg"

OWN = """
from reductions import Learning, Problem, Reduction, Sample, problems

class Guards(Problem):
    __annotations__ = problems.VertexCover.__annotations__
    witness, verify = problems.VertexCover.witness, problems.VertexCover.verify

class CoverToGuards(Reduction):
    source, target = problems.VertexCover, Guards

    def construct(self, instance):
        return Guards(instance.graph, instance.k)
"""

COLOURS = '''
from reductions import Reduction, problems

class Schedule(problems.Coloring):
    def verify(self, colour):
        return problems.Coloring.verify(self, colour)

class Needs(Reduction):
    source, target = problems.Coloring, Schedule

    @staticmethod
    def overhead(vertices, edges, k):
        return {"vertices": vertices, "edges": edges, "k": k}

    def accepts(self, instance):
        """The right k."""
        return CONDITION

    def construct(self, instance):
        return Schedule(instance.graph, instance.k)
'''


def written(text, name="mine.py"):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize("name", sorted(built_in_problems()))
def test_every_problem_is_reached_from_sat_without_assumptions(name):
    result = path(name)
    assert result.verdict == "found" and not result.assumptions
    assert result.route.degree in (1, 2)
    for clauses, answer in ([(1,)], "yes"), ([()], "no"):
        if result.chain:
            trip = check(
                result.chain, problems.Sat(1, clauses), witnesses=1, engine="pysat", jobs=1
            )
            assert (trip.verdict, trip.target.answer) == ("holds", answer)


def test_less_growth_beats_fewer_steps():
    result = path("sat", "independent-set", using=[])
    assert [step.name for step in result.steps][1] == "3sat-to-vertex-cover"
    assert (result.route.degree, result.others[0].degree) == (1, 2)


def test_the_printed_overhead_is_the_chains_own():
    result, measures = path("knapsack"), {"variables": 7, "clauses": 11, "literals": 30}
    bounds = {name: bound.at(measures) for name, bound in result.route.bounds.items()}
    for step in result.steps:
        measures = step.overhead_for(measures)
    assert bounds == measures


def test_polynomials_bound_what_they_stand_for():
    n, k = Polynomial.named("n"), Polynomial.named("k")
    assert str((n * (n - 1) // 2 + 3 * k).rising()) == "n^2/2 + 3·k"
    for not_polynomial in (lambda: 2**n, lambda: max(n, k), lambda: n / k, lambda: n**-1):
        with pytest.raises(TypeError):
            not_polynomial()


@pytest.mark.parametrize("name", ["k-term-dnf", "k-clause-cnf"])
@pytest.mark.parametrize("k", [2, 3, 5])
def test_each_fixed_k_has_its_own_chain(name, k):
    result = path(name, k=k)
    assert result.fixed_k == result.chain.construct(problems.Sat(2, [(1, -2)])).k == k
    assert f"{k}-" in result.consequences.follows[1]
    assert any(f"other than {k}" in line for line in result.consequences.does_not_follow)


def test_one_term_is_not_called_hard(run):
    outcome = run("path", "k-term-dnf", "-k", 1, "--json")
    assert (outcome.status, outcome.json["chain"], outcome.json["follows"]) == (3, None, [])


@pytest.mark.parametrize(
    ("name", "follows", "does_not"),
    [
        ("threshold-fit", "proper PAC learner in the agnostic case", "in the realizable case"),
        ("monomial-fit", "proper PAC learner in the agnostic case", "in the realizable case"),
        ("clause-assignment", "proper PAC learner, even in the realizable", "improper"),
        ("two-halfspaces", "proper PAC learner, even in the realizable", "improper"),
        ("zero-one-threshold", "proper PAC learner, even in the realizable", "improper"),
        ("shortest-monomial", "learner that is given k", "PAC learning monomials, properly or not"),
    ],
)
def test_what_follows_for_learning(run, name, follows, does_not):
    data = run("path", name, "--json").json
    assert follows in " ".join(data["follows"]) and "RP = NP" in " ".join(data["follows"])
    assert does_not in data["does_not_follow"][0]
    assert data["fixed_k"] is None
    if "agnostic" in follows:
        assert "realizable" not in " ".join(data["follows"])


def test_only_an_argument_from_sat_concludes_anything():
    assert path("vertex-cover", "threshold-fit").consequences == ([], [])
    assert "learn" not in str(path("clique"))


def test_a_restricted_source_is_named():
    assert "precondition" in path("set-splitting", "k-term-dnf").conclusion


def test_the_printed_chain_is_a_reduction(run):
    chain = run("path", "sat", "k-clause-cnf", "--json").json["chain"]
    Path("f.cnf").write_text("p cnf 4 2\n1 -2 3 4 0\n-1 0\n")
    assert run("check", chain, "f.cnf").status == 0


def test_a_special_case_needs_no_step(run):
    assert "3sat is a special case of sat" in run("path", "3sat", "sat").out
    assert run("path", "nae-3sat", "sat").status == 3


@pytest.mark.parametrize("arguments", [["mine.py"], ["guards", "--with", "mine.py"]])
def test_own_reductions_join_in_as_assumptions(run, arguments):
    written(OWN)
    data = run("path", *arguments, "--json").json
    assert data["chain"] == "sat-to-3sat,3sat-to-vertex-cover,mine.py:CoverToGuards"
    assert data["degree"] is None and "cover-to-guards is correct" in data["assumptions"][0]
    assert "if the assumptions" in data["conclusion"]


def test_verify_finds_the_wrong_step(run):
    written(OWN.replace("instance.k)", "instance.k + 1)"))
    outcome = run("path", "vertex-cover", "mine.py", "--verify", "--json", "--jobs", 1)
    assert (outcome.status, outcome.json["verdict"]) == (1, "violated")
    assert outcome.json["verify"]["results"][0]["counterexample"]["kind"] == "unsound"
    assert list(Path().glob("*.json"))


def test_a_precondition_on_k_is_met_by_raising_k():
    result = path(written(COLOURS.replace("CONDITION", "instance.k == 4")))
    assert result.fixed_k == 4 and "The right k." in result.assumptions[1]


@pytest.mark.parametrize("condition", ["instance.k == 2", "len(instance.graph) < 20", "1 / 0"])
def test_a_chain_with_a_gap_shows_nothing(run, condition):
    outcome = run("path", written(COLOURS.replace("CONDITION", condition)), "--json")
    assert (outcome.status, outcome.json["follows"]) == (3, [])
    assert outcome.json["gap"].startswith("needs ")


def test_a_subclass_with_another_verifier_is_another_problem():
    file = written(COLOURS.replace("CONDITION", "True"))
    assert path(file, "clique-cover").route is None


def test_an_own_learning_problem_says_what_it_asks():
    text = (
        OWN
        + """
class Rules(problems.KTermDnf):
    LEARNING

class ToRules(Reduction):
    source, target = problems.KTermDnf, Rules

    def construct(self, instance):
        return Rules(instance.sample, instance.k)
"""
    )
    silent = path(written(text.replace("LEARNING", "pass")) + ":Rules")
    assert "PAC" not in " ".join(silent.consequences.follows)
    declared = 'learning = Learning("sets of {k} rules", "consistent")'
    result = path(written(text.replace("LEARNING", declared), "other.py") + ":Rules")
    assert "sets of k rules have no efficient proper" in result.consequences.follows[1]
    assert any("any fixed k" in line for line in result.consequences.does_not_follow)


@pytest.mark.parametrize(
    "arguments",
    [[], ["sat"] * 3, ["cliqeu"], ["partition", "-k", 2], ["coloring", "-k", -1],
     ["--draw", "x.png"], ["sat", "--with", "missing.py"]],
)  # fmt: skip
def test_bad_usage(run, arguments):
    outcome = run("path", *arguments)
    assert outcome.status == 2 and "Traceback" not in outcome.err


def test_the_picture_shows_everything_and_is_current():
    draw_catalogue("new.svg")
    texts = {element.text for element in ElementTree.parse("new.svg").iter()}
    assert texts >= {*built_in_problems(), *built_in_reductions()}
    stale = "run: reductions path --draw docs/catalogue.svg"
    assert Path("new.svg").read_text() == PICTURE.read_text(), stale


def test_own_names_stay_text_in_the_picture(run):
    written(OWN.replace("Guards(Problem)", """Guards(Problem, name='<script>"')"""))
    for file in ("x.svg", "x.dot"):
        assert run("path", "mine.py", "--draw", file).status == 0
    assert '<script>"' in {element.text for element in ElementTree.parse("x.svg").iter()}
    assert len(re.findall("->.*#c2410c", Path("x.dot").read_text())) == 3
    assert r'label="<script>\""' in Path("x.dot").read_text()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a package with these entry points where Python finds it."""

    def installing(entry_points):
        info = tmp_path / "guarding-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: guarding\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(entry_points)
        written(OWN, "guarding.py")
        monkeypatch.syspath_prepend(tmp_path)

    yield installing
    sys.modules.pop("guarding", None)


def test_a_package_registers_through_entry_points(run, install):
    install(
        "[reductions.problems]\nguards = guarding:Guards\n[reductions.reductions]\nall = guarding\n"
    )
    assert "cover-to-guards" in run("list").out
    data = run("path", "guards", "--json").json
    assert data["steps"][-1]["reduction"] == "cover-to-guards" and data["assumptions"]
    assert run("verify", data["chain"], "--random", 8, "--size", 2, "--jobs", 1).status == 0


@pytest.mark.parametrize("entry", ["guarding:Missing", "guarding:Sample"])
def test_a_broken_plug_in_is_named(install, entry):
    install(f"[reductions.problems]\nx = {entry}\n")
    with pytest.raises(InputError, match=f"the plug-in {entry}"):
        all_problems()
