"""A stored answer file or manifest makes the same instance again. Never regenerate these files."""

import json
from pathlib import Path

import pytest

from reductions.generation import generate, generate_suite

STORED = Path(__file__).parent
ANSWERS = sorted(STORED.glob("version-*/generated/*.answer.json"))
MANIFESTS = sorted(STORED.glob("version-*/generated/*manifest.json"))


def test_both_versions_are_here():
    assert {json.loads(x.read_text())["version"] for x in ANSWERS} == {1, 2}
    assert {json.loads(x.read_text())["version"] for x in MANIFESTS} == {1, 2}


@pytest.mark.parametrize("file", ANSWERS, ids=lambda x: x.name.partition(".")[0])
def test_an_answer_file_is_made_again(file):
    stored = json.loads(file.read_text())
    # Solving each draw counts against the effort, and takes other work in other releases.
    is_replay = stored["search"] and "draws" in stored["parameters"]
    made = generate(
        (stored["source"] or stored)["problem"],
        family=stored["family"],
        seed=stored["seed"],
        through=stored["reduction"],
        candidate=stored["search"]["chosen"] if is_replay else None,
        **stored["request"],
    )
    again = json.loads(json.dumps(made.write(stored["file"])))
    assert again["sha256"] == stored["sha256"]
    # A step may come to be proved, which changes what is said of a no.
    free = {"release", *(("evidence", "unproved") if stored.get("unproved") else ())}
    free |= {"search", "request"} if is_replay else set()
    assert [x for x in again.items() if x[0] not in free] == [
        x for x in stored.items() if x[0] not in free
    ]


@pytest.mark.parametrize("file", MANIFESTS, ids=lambda x: x.parts[-3])
def test_a_manifest_is_made_again(file):
    stored = json.loads(file.read_text())
    entries = stored["instances"]
    for entry in entries:
        made = generate(
            entry["problem"], family=entry["family"], seed=entry["seed"], **stored["request"]
        )
        assert made.write(entry["file"])["sha256"] == entry["sha256"]
    suite = generate_suite(
        entries[0]["problem"],
        family=entries[0]["family"],
        seed=stored["seed"],
        count=len(entries),
        destination="again",
        format=stored["file_format"],
        **stored["request"],
    )
    assert [x["sha256"] for x in suite.record["instances"]] == [x["sha256"] for x in entries]
