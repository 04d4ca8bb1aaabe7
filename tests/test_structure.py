"""The shape of the book and of the package."""

import ast
import graphlib
import inspect
import json
import re
import sys

import pytest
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


CHAPTERS = sorted(ROOT.glob("nbs/*/*.ipynb"))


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


def shows_something(cell):
    """Whether running a cell must leave an output."""
    source = "".join(cell["source"])
    if cell["cell_type"] != "code" or re.search(r"#\| *(eval: *false|notest)", source):
        return False
    statements = ast.parse(source).body
    for statement in statements:
        if re.match(r"print\(|[\w, ()]* = plt\.subplots\(", ast.unparse(statement)):
            return True
    last = statements[-1] if statements else None
    value = isinstance(last, ast.Expr) and not isinstance(last.value, ast.Call)
    return value and not source.rstrip().endswith(";")


def faults_of(cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    faults = ["an error" for output in outputs if output["output_type"] == "error"]
    unrun = [cell for cell in cells if shows_something(cell) and not cell["outputs"]]
    return faults + ["".join(cell["source"])[-60:] for cell in unrun]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_every_chapter_was_run_without_an_error(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    assert not faults_of(cells) and path.stat().st_size < 400_000


def test_a_chapter_that_was_not_run_is_noticed():
    cells = json.loads(CHAPTERS[0].read_text(encoding="utf-8"))["cells"]
    assert faults_of([cell | {"outputs": []} for cell in cells])
    unrun = {"cell_type": "code", "source": ["print(1)"], "outputs": []}
    assert faults_of([*cells, unrun])


def test_half_of_the_chapters_have_a_picture():
    drawn = ["image/" in path.read_text(encoding="utf-8") for path in CHAPTERS]
    assert 2 * sum(drawn) >= len(drawn)


def test_import_loads_nothing_heavy():
    code = "import sys, fasdag; print(*sys.modules)"
    assert not {"numpy", "numba", "pandas"} & set(
        run(sys.executable, "-c", code).stdout.split()
    )


def test_every_public_name_is_there_and_documented():
    cells = json.loads((ROOT / "nbs/api.ipynb").read_text(encoding="utf-8"))["cells"]
    page = "".join(line for output in cells[-1]["outputs"] for line in output["text"])
    assert all(
        inspect.getdoc(getattr(fasdag, name)).partition(">>>")[0] in page
        for name in fasdag.__all__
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
