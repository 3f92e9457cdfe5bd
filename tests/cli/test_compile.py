import subprocess
import sys

import pytest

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


def test_it_unpacks_only_bundled_models(run):
    outcome = run("compile", "de", "mine.tagger")
    assert outcome.status == 1
    assert "mine.tagger is not a bundled model" in outcome.err


@pytest.mark.parametrize("needs_morphology", [False, True])
def test_a_first_run_leaves_a_fork_the_kernels_that_its_job_will_need(needs_morphology):
    """The fork uses an empty model, whose kernels must be those of a real one."""
    script = f"""if True:
        import tagger
        from tagger.files.first_run import _compile_the_others
        from tagger.morphology.analyser import _analyse
        from tagger.text.tokenizer import _find_sentences
        _compile_the_others({needs_morphology})
        print(len(_analyse.signatures), len(_find_sentences.signatures))
        tagger.load().tag_text("It works.")[0][0].lemma
        print(len(_analyse.signatures), len(_find_sentences.signatures))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.decode().splitlines() == [f"{needs_morphology:d} 1", "1 1"]
