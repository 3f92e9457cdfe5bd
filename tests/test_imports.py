"""Imports run one way, and tagging loads none of the slow libraries."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "tagger"
LAYERS = [
    "system", "jit", "hmm", "lattice", "text", "words", "morphology", "model", "modelfile",
    "pages", "formats", "corpora", "patterns", "api", "files", "evaluation", "training",
    "the package", "integrations", "cli", "__main__",
]  # fmt: skip


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


MODULES = {name_of(path): path for path in PACKAGE.rglob("*.py")}


def imports_of(module):
    """Inside functions too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in MODULES else node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


GRAPH = {m: set(imports_of(m)) & MODULES.keys() for m in MODULES}


def test_no_layer_imports_from_a_higher_one():
    def layer(module):
        return LAYERS.index(module.split(".")[1] if "." in module else "the package")

    assert [(m, other) for m in GRAPH for other in GRAPH[m] if layer(other) > layer(m)] == []


def test_no_modules_import_each_other():
    assert len(list(TopologicalSorter(GRAPH).static_order())) == len(GRAPH)


def test_tagging_a_file_loads_no_slow_library():
    script = """if True:
        import sys, tagger.cli
        tagger.cli.main(["tag", "data/sample.txt"])
        print(*sys.modules)"""
    for _ in range(2):  # The first run may compile, and Numba's compiler imports SciPy.
        done = subprocess.run(
            [sys.executable, "-c", script], cwd=PACKAGE.parent, capture_output=True, check=True
        )
    loaded = set(done.stdout.decode().splitlines()[-1].split())
    assert "tagger.model.decode" in loaded
    assert "py3langid" not in loaded
    assert not loaded & {"nltk", "sklearn", "scipy.sparse", "scipy.linalg", "pandas", "jinja2"}
