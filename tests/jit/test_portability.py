import os
import shutil
import subprocess
import sys
from pathlib import Path

import tagger

ORACLES = Path(__file__).parents[1] / "lattice" / "test_enumeration.py"


def test_the_kernels_pass_their_oracles_on_a_generic_processor(tmp_path):
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", ORACLES]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_tagging_works_with_numba_disabled_and_no_folder_for_compiled_code(tmp_path):
    # Plain files stand where the folders would go, since permissions do not hold back root.
    package = tmp_path / "tagger"
    shutil.copytree(Path(tagger.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    for folder in [path.parent for path in package.rglob("__init__.py")]:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))
    environment["NUMBA_DISABLE_JIT"] = "1"
    done = subprocess.run(
        [sys.executable, "-m", "tagger", "tag"],
        input="The cat sleeps.",
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout == "The/DT cat/NN sleeps/VBZ ./.\n", done.stderr
    assert "as every run must" in done.stderr
    assert not list(tmp_path.rglob("*.nbc"))
