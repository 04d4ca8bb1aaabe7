"""The shape of the book and of the package."""

import ast
import graphlib
import inspect
import json
import re
import sys

from helpers import ROOT, run

import fasdag

PARTS = [
    "runtime",
    "graphs",
    "solvers",
    "data",
    "feedback",
    "models",
    "search",
    "proofs",
    "continuous",
    "results",
    "workflow",
]


def imports():
    found = {}
    for path in ROOT.glob("fasdag/*/[!_]*.py"):
        found[f"{path.parent.name}.{path.stem}"] = {
            node.module.removeprefix("fasdag.")
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom)
            and (node.level or node.module.startswith("fasdag"))
        }
    return {
        name: {
            other if "." in other else f"{name.split('.')[0]}.{other}"
            for other in others
        }
        for name, others in found.items()
    }


def test_modules_import_only_from_earlier_parts_and_never_in_a_cycle():
    graph = imports()
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)
    for module, others in graph.items():
        for other in others:
            assert PARTS.index(other.split(".")[0]) <= PARTS.index(
                module.split(".")[0]
            ), module


def test_every_chapter_was_run_without_an_error():
    for path in ROOT.glob("nbs/*/*.ipynb"):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        kinds = {
            output["output_type"]
            for cell in cells
            for output in cell.get("outputs", [])
        }
        assert "error" not in kinds and path.stat().st_size < 400_000, path


def test_import_loads_nothing_heavy():
    code = "import sys, fasdag; print(*sys.modules)"
    assert not {"numpy", "numba", "pandas"} & set(
        run(sys.executable, "-c", code).stdout.split()
    )


def test_every_public_name_is_there_and_documented():
    cells = json.loads((ROOT / "nbs/api.ipynb").read_text(encoding="utf-8"))["cells"]
    page = "".join(line for output in cells[-1]["outputs"] for line in output["text"])
    assert all(
        inspect.getdoc(getattr(fasdag, name)) in page for name in fasdag.__all__
    ), "rerun it"


def test_links_between_pages_lead_somewhere():
    for page in [
        *ROOT.glob("*.md"),
        *ROOT.glob("nbs/*.ipynb"),
        *ROOT.glob("nbs/*/*.ipynb"),
    ]:
        for link in re.findall(
            r"\]\(([\w./]+\.(?:ipynb|md))\)", page.read_text(encoding="utf-8")
        ):
            assert (page.parent / link).exists(), (page, link)
