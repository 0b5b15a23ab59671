import os
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import networkx as nx
import pytest

from reductions import Sample, check, problems, solve, verify
from reductions.catalog.registry import built_in_problems
from reductions.instances.generators.random_instances import random_instance

EXAMPLES = Path(__file__).parents[2] / "examples"
COVER = "vertex-cover-to-threshold-fit"
HOSTILE = "<script>document.title='run'</script>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html.rpartition("</style>")[2])

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def count(self, tag, **attributes):
        return sum(x == tag and attributes.items() <= found.items() for x, found in self.tags)


@pytest.mark.parametrize(
    ("arguments", "opening", "words"),
    [
        (["check", COVER, "triangle.edges"], "holds", "the 2 that the hypothesis gets wrong"),
        (["check", COVER, "triangle.edges", "--certify", "bundle"], "holds", "Certificate"),
        (
            ["check", f"{EXAMPLES}/cover_to_dominating_set.py:Faulty", "lonely.col"],
            "violated",
            "incomplete",
        ),
        (["solve", "coloring", "triangle.edges"], "yes", "Optimum: 3"),
        (["verify", COVER, "--exhaustive", 3], "holds", "Coverage"),
        (
            ["verify", f"{EXAMPLES}/tidy_backward_map.py", "missing.py", "--exhaustive", 3],
            "violated",
            "The map returned",
        ),
        (["prove", COVER, "--size", 4], "holds", "2^6 graphs"),
        (
            ["prove", "wrong.py:CoverToClique", "--size", 3],
            "violated",
            "Source",
        ),
        (["lemmas", "anthony-11.2*", "--exhaustive", 4], "holds", "as-printed, as expected"),
        (
            ["hardness", "3sat", "--size", 12, "--density", "3,6", "--samples", 3],
            "3sat",
            "conflicts",
        ),
    ],
)
def test_each_command_writes_a_self_contained_page(run, arguments, opening, words):
    Path("triangle.edges").write_text("a b\nb c\na c\n")
    Path("lonely.col").write_text("p edge 3 1\ne 1 2\n")
    code = (EXAMPLES / "cover_to_independent_set.py").read_text()
    Path("wrong.py").write_text(code.replace("- instance.k", "- instance.k - 1"))
    run(*arguments, "--report", "page.html")
    page = Page(Path("page.html").read_text())
    assert page.text.startswith(opening)
    assert all(x in page.text for x in (words, f"reductions {arguments[0]}", "ortools 9."))
    assert not page.count("script") and not page.count("link")
    assert all(found.get("src", "data:").startswith("data:") for _, found in page.tags)


def test_the_witness_and_the_wrong_examples_are_marked():
    result = check(COVER, problems.VertexCover(nx.petersen_graph(), 6))
    page = Page(result._repr_html_())
    assert (page.count("circle"), page.count("circle", fill="#1d6fd1"), page.count("line")) == (
        10,
        6,
        15,
    )
    assert page.count("rect", fill="#fbd9db") == 6


def test_large_instances_are_summarised():
    html = check(COVER, problems.VertexCover(nx.path_graph(1000), 500))._repr_html_()
    assert (Page(html).count("svg"), "gets 500 examples wrong" in html, len(html) < 10_000) == (
        0,
        True,
        True,
    )


@pytest.mark.parametrize("name", built_in_problems())
def test_every_problem_displays_in_a_notebook(name):
    instance = random_instance(built_in_problems()[name], 5, Random(1))
    solution = solve(instance)
    assert name in Page(instance._repr_html_()).text
    assert Page(solution._repr_html_()).text.startswith(solution.answer)


def test_a_counterexample_as_svg(run):
    run("verify", f"{EXAMPLES}/path_to_cycle.py:Faulty", "--svg", "picture.svg")
    picture = ElementTree.parse("picture.svg")
    assert len(picture.findall(".//{*}circle")) == 8
    assert len(picture.findall(".//{*}line[@stroke-width='3']")) == 4
    verify(f"{EXAMPLES}/subset_sum_to_knapsack.py").counterexample.save_svg("numbers.svg")
    assert "total: 2" in "".join(ElementTree.parse("numbers.svg").getroot().itertext())
    assert "no counterexample" in run("verify", COVER, "--exhaustive", 2, "--svg", "none.svg").err


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_users_names_stay_text_in_a_browser(tmp_path):
    graph = nx.path_graph([HOSTILE, "</svg><img src=x onerror=alert(1)>", "[bold]", "=1+1"])
    check(COVER, problems.VertexCover(graph, 2)).save_report("page.html")
    # Without the page's own policy, so that escaping alone is what is tested.
    Path("page.html").write_text(
        Path("page.html").read_text().replace("Content-Security-Policy", "")
    )
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom" + " no-sandbox" * (os.geteuid() == 0)
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/profile",
    ]
    dom = subprocess.run(
        [*command, (tmp_path / "page.html").as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    page = Page(dom)
    assert f"<title>holds {COVER}</title>" in dom
    assert (page.count("script"), page.count("img"), page.count("circle")) == (0, 0, 4)
    assert HOSTILE in page.text
    sample = Sample(1, [(1, True)], [HOSTILE])
    assert "<script>" not in solve(problems.ThresholdFit(sample, 0))._repr_html_()
