import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
FASDAG = Path(sys.executable).with_name("fasdag")


def arcs(net):
    return set(zip(net.edges.source, net.edges.target, strict=True))


def links(net):
    return set(map(frozenset, arcs(net)))


def run(*command, cwd=None, **env):
    """Run a program that must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | env,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done
