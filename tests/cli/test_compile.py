import subprocess
import sys

from tagger.jit import cache

LIST_UNUSED_KERNELS = """
import gc, importlib, pkgutil
import tagger
from tagger.cli import compile
from tagger.jit.decorators import _Kernel

for job in compile.JOBS:
    compile._run_quietly(job)
for module in pkgutil.walk_packages(tagger.__path__, "tagger."):
    if not module.name.startswith(("tagger.integrations", "tagger.__main__")):
        importlib.import_module(module.name)
for each in gc.get_objects():
    if type(each) is _Kernel and "inline" not in each.targetoptions:
        print(each.py_func.__module__, each.__name__, "used" if each.signatures else "UNUSED")
"""


def test_its_jobs_use_every_kernel():
    command = [sys.executable, "-c", LIST_UNUSED_KERNELS]
    kernels = subprocess.run(
        command, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert "tagger.model.decode decode used" in kernels
    assert [line for line in kernels if line.endswith("UNUSED")] == []


def test_it_refuses_to_compile_in_vain(run, monkeypatch):
    monkeypatch.setattr(cache, "folders", list)
    outcome = run("compile")
    assert outcome.status == 1
    assert "NUMBA_CACHE_DIR" in outcome.err
