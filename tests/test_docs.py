"""The manual's examples run, and print what it says that they print."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(python|console)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def matches(shown, printed):
    """A line of ``...`` stands for any lines, and ``...`` within a line for any text in it."""
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in shown
    )
    return bool(re.fullmatch(pattern, "".join(f"{x.rstrip()}\n" for x in printed.splitlines())))


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (["holds: a", "2 cases", "in 0.1 s."], True),
        (["holds: a", "...", "in ... s."], True),
        (["violated: a", "..."], False),
        (["holds: a"], False),
        (["holds: ...", "in 0.1 s."], False),
        (["...", "3 cases", "..."], False),
    ],
)
def test_only_dots_leave_output_out(shown, expected):
    assert matches(shown, "holds: a\n2 cases\nin 0.1 s.\n") == expected


@pytest.mark.parametrize(
    "page", [x for x in PAGES if BLOCK.search(x.read_text())], ids=lambda x: x.name
)
def test_examples(page, run, monkeypatch, tmp_path):
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.syspath_prepend(tmp_path)
    namespace = {"__name__": "manual"}
    for language, title, body in BLOCK.findall(page.read_text()):
        if title:
            Path(title).write_text(body)
        elif language == "python":
            exec(compile(body, page.name, "exec"), namespace)
        else:
            for session in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = session.splitlines()
                program, *arguments = shlex.split(command, comments=True)
                assert program == "reductions"
                assert any(line.strip(". ") for line in shown), f"{command} shows no output"
                status = re.search(r"# exit status (\d+)$", command)
                outcome = run(*arguments)
                assert outcome.status == (int(status[1]) if status else 0), (command, outcome.err)
                assert matches(shown, outcome.out), f"{command} printed:\n{outcome.out}"


def test_the_readme_names_only_files_that_are_shipped():
    lines = re.findall(r"^(?:\$ )?reductions .*", PAGES[0].read_text(), re.MULTILINE)
    words = {word.partition(":")[0] for line in lines for word in shlex.split(line, comments=True)}
    files = {word for word in words if re.search(r"/|\.[a-z]", word)}
    assert files and {file for file in files if not (ROOT / file).is_file()} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda x: x.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]
