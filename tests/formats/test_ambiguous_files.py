"""A file that could mean two things is refused, and the remedy in the message works."""

import json
import re
from itertools import product

import networkx as nx
import pytest

from reductions import InputError, problems, read_instance, write_instance

SEPARATORS = [",", ";", "\t", " "]
INDEXES = [[0, 1, 2, 3], [0, 1, 4, 5], [7, 0, 3, 2], [0, 1, 0, 1], list("pqrs")]


def frames(rows, names):
    """Each way in which pandas writes these rows, with and without an index and a header."""
    headers = [None, list(range(len(names))), names]
    for separator, index, header in product(SEPARATORS, [None, *INDEXES], headers):
        lines = [[label, *row] for label, row in zip(index, rows, strict=True)] if index else rows
        if header:
            lines = [["", *header] if index else header, *lines]
        yield "".join(separator.join(map(str, line)) + "\n" for line in lines)


def readings(load, problem, texts, **options):
    for text, name in product(texts, ["x.csv", "x.txt", "x"]):
        try:
            yield text, load(problem, name, text, **options).instance
        except InputError as error:
            assert re.search(r", line \d+: ", str(error))


@pytest.mark.parametrize("numbers", [[3, 5, 8, 7], [1, 1, 1, 1], [4, 0, 1, 2]])
@pytest.mark.parametrize("format", [None, "csv", "table"])
def test_a_series_gives_its_numbers_or_is_refused(load, numbers, format):
    texts = frames([[x] for x in numbers], ["size"])
    read = dict(readings(load, problems.Partition, texts, format=format))
    assert {text: list(x.numbers) for text, x in read.items()} == dict.fromkeys(read, numbers)
    assert len(read) == 2  # the one column, with its name and without


@pytest.mark.parametrize(
    "edges",
    [
        [[0, 2], [1, 3], [2, 3], [3, 4]],
        [[5, 6], [6, 7], [7, 9], [5, 9]],
        [list("ab"), list("bc"), list("cd"), list("da")],
    ],
)
@pytest.mark.parametrize("names", [["source", "target"], ["u", "v"]])
def test_a_frame_gives_its_edges_or_is_refused(load, edges, names):
    read = dict(readings(load, problems.VertexCover, frames(edges, names)))
    assert [x for x in read if not nx.utils.graphs_equal(read[x].graph, nx.Graph(edges))] == []
    assert len(read) >= len(SEPARATORS)


@pytest.mark.parametrize("separator", SEPARATORS)
def test_the_suggested_headers_settle_an_edge_list(load, refusal, separator):
    def edges(text, **options):
        return sorted(load(problems.VertexCover, "g", text, **options).instance.graph.edges)

    def suggested(text):
        quoted = re.findall(r"'((?:index|source)[^']*)'", refusal(problems.VertexCover, "g", text))
        return [header.replace("\\t", "\t") + "\n" for header in quoted]

    first, rest = f"0{separator}1\n", "0 2\n2 3\n".replace(" ", separator)
    [header] = suggested(first + rest)
    assert edges(header + rest) == [(0, 2), (2, 3)]
    assert edges(header + first + rest) == [(0, 1), (0, 2), (2, 3)]
    assert edges(first + rest, format="edgelist") == [(0, 1), (0, 2), (2, 3)]
    triples = "0 5 6\n2 6 7\n".replace(" ", separator)
    indexed, weighted = suggested(triples)
    assert edges(indexed + triples) == [(5, 6), (6, 7)]
    assert edges(weighted + triples) == edges(triples, format="edgelist") == [(0, 5), (2, 6)]


@pytest.mark.parametrize(
    "text", ["1 2 5\n1 3 7\n", "1,2,0.5\n2,3,7.5\n", "# w\n1\t2\t5\n2\t3\t7\n"]
)
def test_weights_that_cannot_be_vertices_beside_an_index(load, text):
    assert sorted(load(problems.VertexCover, "g", text).instance.graph) == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("g.txt", nx.write_edgelist),
        ("g.edges", nx.write_weighted_edgelist),
        ("g.edges", lambda graph, path: nx.write_edgelist(graph, path, data=False)),
    ],
)
def test_networkx_lists_are_known_by_their_dicts_or_their_name(tmp_path, name, write):
    graph = nx.Graph([(0, 1, {"weight": 2}), (1, 2, {"weight": 3})])
    write(graph, tmp_path / name)
    read = read_instance(problems.VertexCover, tmp_path / name).instance.graph
    assert list(read.edges) == [(0, 1), (1, 2)]


@pytest.mark.parametrize("text", ["1 2\n3 4\n", "0\n3\n", "3 9\n1\n2\n3\n", "0 3.0\n1 \n"])
def test_naming_the_format_takes_every_number(load, refusal, text):
    assert "--format numbers" in refusal(problems.Partition, "n", text)
    instance = load(problems.Partition, "n", text, format="numbers").instance
    assert list(instance.numbers) == list(map(float, text.split()))


@pytest.mark.parametrize(
    "text", ["1 2 3\n4 5 6\n7\n", "[1, 2,\n 3, 4, 5,\n 6, 7]", "sizes\n1 2 3 4 5 6 7"]
)
def test_one_list_on_several_lines(load, text):
    assert load(problems.Partition, "n", text).instance == problems.Partition(range(1, 8))


def test_rows_that_start_like_column_numbers(refusal, tmp_path):
    assert "column numbers" in refusal(problems.JobSequencing, "j", "0 1 2\n3 4 5\n", k=1)
    jobs = problems.JobSequencing([(0, 1, 2), (3, 4, 5)], 1)
    write_instance(jobs, tmp_path / "ours")
    assert read_instance(problems.JobSequencing, tmp_path / "ours", k=1).instance == jobs


def rewritten(instance, tmp_path, change):
    write_instance(instance, tmp_path / "good.json")
    document = json.loads((tmp_path / "good.json").read_text())
    change(document["fields"])
    return json.dumps(document)


def test_a_repeated_term_variable_or_edge_in_json(refusal, tmp_path):
    def refused(instance, change):
        return refusal(type(instance), "x.json", rewritten(instance, tmp_path, change))

    qubo = problems.Qubo(["a", "b"], {("a", "b"): 2}, 0)
    assert "key (a, b) twice" in refused(qubo, lambda x: x["terms"]["map"].append([["a", "b"], 5]))
    program = problems.ZeroOneProgramming(2, [({1: 2}, 1)])
    assert "key 1 twice" in refused(
        program, lambda x: x["inequalities"][0][0]["map"].append([1, -2])
    )
    cut = problems.MaxCut(nx.path_graph(2), {(0, 1): 3}, 1)
    assert "two weights" in refused(cut, lambda x: x["weights"]["map"].append([[1, 0], 4]))
