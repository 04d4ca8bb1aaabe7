"""Time limits, Ctrl-C and the progress bar."""

import signal
import subprocess
import threading

import networkx as nx
import pytest
from helpers import FASDAG

import fasdag

TABLE = fasdag.simulate(60, 300, degree=3).table
ENDLESS = [
    fasdag.OrderSearch(effort=1e9),
    fasdag.ProxiMAS(iterations=10**9, early_stop=False),
    fasdag.GD(iterations=10**9),
]


def is_an_early_answer(net):
    return (
        net.stopped_early
        and len(net.edges)
        and nx.is_directed_acyclic_graph(net.to_networkx())
    )


@pytest.mark.parametrize("method", ENDLESS)
@pytest.mark.parametrize(
    "table", [TABLE, TABLE.mask(TABLE > 3)], ids=["complete", "holed"]
)
def test_a_time_limit_returns_the_best_graph_so_far(table, method):
    net = fasdag.learn(table, method, time_limit=0.5)
    assert is_an_early_answer(net) and "Stopped early" in net.summary()


def test_a_search_that_finishes_is_not_marked():
    assert not fasdag.learn(TABLE, time_limit=600).stopped_early


@pytest.mark.parametrize("method", ENDLESS)
def test_ctrl_c_raises_with_the_graph_attached(method):
    fasdag.learn(TABLE, method.name)  # compiles
    threading.Timer(0.7, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as stop:
        fasdag.learn(TABLE, method)
    assert is_an_early_answer(stop.value.result)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_the_command_shows_a_bar_then_writes_its_graph_on_ctrl_c(tmp_path):
    fasdag.learn(TABLE)  # compiles
    TABLE.to_csv(tmp_path / "t.csv", index=False)
    command = [FASDAG, *"learn t.csv --effort 1e9 --progress -o net.json".split()]  # noqa: SIM905
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        shown = b""
        while b"cooling" not in shown and process.poll() is None:
            shown += process.stderr.read1()
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130 and is_an_early_answer(
        fasdag.load(tmp_path / "net.json")
    )


def test_there_is_no_bar_in_a_pipe(capsys):
    fasdag.learn(TABLE, ENDLESS[0], time_limit=1.3)
    assert "%" not in capsys.readouterr().err
