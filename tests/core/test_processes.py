"""The command as a real process: signals, pipes, full disks and a cluster."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import psutil
import pytest

COMMAND = [sys.executable, "-m", "reductions"]
COLORING = "coloring-to-k-clause-cnf"
EXAMPLE = Path(__file__).parents[2] / "examples" / "cover_to_independent_set.py"


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.Popen(command, start_new_session=True, **pipes | options)


def finish(process, given=None):
    out, err = process.communicate(given, timeout=120)
    assert "Traceback" not in err
    return process.returncode, out


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def gone(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, processes))


@pytest.mark.parametrize("engine", ["pysat", "ortools"])
def test_ctrl_c_inside_a_library(engine):
    nx.write_edgelist(nx.mycielski_graph(8), "hard.edges", data=False)
    process = start("solve", "coloring", "hard.edges", "-k", 7, "--engine", engine)
    wait_for(lambda: psutil.Process(process.pid).cpu_times().user > 1.2)
    os.killpg(process.pid, signal.SIGINT)
    assert finish(process) == (130, "")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_leaves_no_process_and_resumes(how):
    arguments = ("verify", COLORING, "--exhaustive", 7, "--witnesses", 2, "--json")
    process = start(*arguments)
    wait_for(lambda: list(Path(".state").rglob("search-*.json")))
    workers = psutil.Process(process.pid).children()
    os.kill(process.pid, how)
    assert finish(process)[0] == (130 if how == signal.SIGINT else -how)
    assert workers and wait_for(lambda: gone(workers))
    status, out = finish(start(*arguments, "--resume"))
    expected = sum(count * (n + 1) for n, count in enumerate([1, 1, 2, 8, 64, 1024, 156, 1044]))
    assert (status, json.loads(out)["results"][0]["instances"]) == (0, expected)


def test_graphs_on_standard_input():
    graphs = "".join(nx.to_graph6_bytes(g, header=False).decode() for g in nx.graph_atlas_g()[8:19])
    status, out = finish(
        start("verify", COLORING, "--from", "-", "--json", stdin=subprocess.PIPE), graphs
    )
    assert (status, json.loads(out)["results"][0]["instances"]) == (0, 11 * 5)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_and_a_full_disk(options):
    reader, writer = os.pipe()
    os.close(reader)
    assert finish(start("list", *options, stdout=writer))[0] == 141
    os.close(writer)
    with open("/dev/full", "w") as full:
        assert finish(start("list", *options, stdout=full))[0] == 2


def test_a_users_own_solvers_module_is_no_obstacle():
    for name in ("solvers", "instances"):
        Path(f"{name}.py").write_text("raise SystemExit('the wrong module')")
    Path("mine.py").write_text(EXAMPLE.read_text())
    assert finish(start("verify", "mine.py", "--exhaustive", 3))[0] == 0


def test_help_imports_nothing_heavy():
    code = "import sys; from reductions import cli; cli.run(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "verify" in loaded
    assert not {"networkx", "numpy", "rich", "pysat", "ortools"} & set(loaded)


def test_version_and_completion():
    assert finish(start("--version"))[1].startswith("reductions 0.")
    asked = {
        "_REDUCTIONS_COMPLETE": "bash_complete",
        "COMP_WORDS": "reductions check coloring-to-k-c",
        "COMP_CWORD": "2",
    }
    assert COLORING in finish(start(env=os.environ | asked))[1]


@pytest.fixture
def scheduler(tmp_path):
    """A real scheduler and two workers on loopback, in a folder without the user's files."""
    folder = tmp_path / "cluster"
    folder.mkdir()
    shared = [
        "--host",
        "127.0.0.1",
        "--scheduler-file",
        "scheduler.json",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    commands = [
        ["dask_scheduler", "--port", "0"],
        *[["dask_worker", "--nthreads", "1", "--no-nanny"]] * 2,
    ]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.{module}", *options, *shared],
            cwd=folder,
            stderr=subprocess.DEVNULL,
        )
        for module, *options in commands
    ]
    try:
        file = folder / "scheduler.json"
        wait_for(lambda: file.exists() and file.read_text().strip().endswith("}"))
        yield json.loads(file.read_text())["address"]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_dask_cluster_gives_the_same_results(scheduler):
    Path("helper.py").write_text(
        "import os\ndef bump(n):\n    return os._exit(3) if n == 4 else 0\n"
    )
    crashing = EXAMPLE.read_text().replace(
        "- instance.k", "- instance.k + bump(len(instance.graph))"
    )
    Path("crashes.py").write_text(f"from helper import bump\n{crashing}")
    Path("paths.py").write_text((EXAMPLE.parent / "path_to_cycle.py").read_text())
    arguments = ("verify", "paths.py", "crashes.py:CoverToClique", "--exhaustive", 4, "--json")
    outcomes = []
    for extra in ([], ["--scheduler", scheduler]):
        status, out = finish(start(*arguments, *extra))
        results = json.loads(out)["results"]
        outcomes.append([(x["verdict"], x["stages"], x["counterexample"]) for x in results])
        assert (status, [x["verdict"] for x in results]) == (1, ["violated", "holds", "violated"])
    assert outcomes[0] == outcomes[1]
