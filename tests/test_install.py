"""fasdag as users get it: installed with no extras, away from the checkout."""

import shutil
import sys

import pytest
from helpers import ROOT, run


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree, uncommitted changes included."""
    folder = tmp_path_factory.mktemp("source")
    listed = run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    )
    for name in listed.stdout.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.org",
        "commit",
        "-mt",
        cwd=folder,
    )
    return folder


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    run(sys.executable, "-m", "venv", folder)
    return folder


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_a_plain_read_only_install_runs_the_main_job(source, plain, tmp_path, route):
    requirement = f"git+{source.as_uri()}"
    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, source)
        requirement = next(tmp_path.glob("*.whl"))
    run(plain / "bin/pip", "uninstall", "--yes", "fasdag")
    run(plain / "bin/pip", "install", "--no-compile", requirement)

    # Permissions do not bind root, so a file stands where numba would make its cache
    # folder.
    for part in plain.glob("lib/*/site-packages/fasdag/[!_]*/"):
        shutil.rmtree(part / "__pycache__", ignore_errors=True)
        (part / "__pycache__").touch()
    home = tmp_path / "home"
    if route == "git":
        home.touch()  # and there is no cache folder of the user's either
    env = {"cwd": tmp_path, "XDG_CACHE_HOME": str(home), "MPLCONFIGDIR": str(tmp_path)}
    learn = plain / "bin/fasdag", "learn", "table.csv"

    run(plain / "bin/fasdag", "simulate", "-o", "table.csv", **env)
    first = run(*learn, "-o", "-", "-o", "graph.png", **env)
    assert first.stdout.startswith("source,target,") and "compiling" in first.stderr
    assert (tmp_path / "graph.png").read_bytes().startswith(b"\x89PNG")
    if route == "wheel":
        again = run(*learn, **env)
        assert again.stdout == first.stdout and "compiling" not in again.stderr
