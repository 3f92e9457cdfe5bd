"""`tagger compile`, which runs a tiny job of every kind, since each compiles what it needs."""

import logging
import os
import random
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import tagger
from tagger.cli.command import Command
from tagger.cli.tag import tag
from tagger.system.errors import TaggerError

_TEXT = "The Old Mill Opens Its Doors\n\nThe wolves weren't <i>hungry</i>. Two wolves slept."
_ENDINGS = (("", "Number=Sing"), ("s", "Number=Plur"))
_LENGTH = 20  # of a sentence
_FEW = 200  # sentences


@click.command("compile", cls=Command)
@click.argument(
    "models", nargs=-1, metavar="[MODEL]...", help="Bundled models to unpack too, besides English."
)
def compile_kernels(models: Sequence[str]) -> None:
    """Compile in advance, so that no job has to wait for it.

    It takes about a minute. Run it when you build a container, or install for other users.

    \b
    Examples:
      tagger compile
      tagger compile de fr
      NUMBA_CPU_NAME=generic tagger compile
    """
    from tagger.api import BUNDLED
    from tagger.jit.cache import writable_folder
    from tagger.system.processes import process_pool

    if unknown := [name for name in models if name not in BUNDLED]:
        raise TaggerError(f"{unknown[0]} is not a bundled model; choose from {', '.join(BUNDLED)}")
    folder = writable_folder()
    if folder is None:
        raise TaggerError("no folder can keep compiled code; set NUMBA_CACHE_DIR to one")
    with process_pool(min(2, os.cpu_count() or 1), _run_quietly) as submit:
        for call in [submit(job) for job in JOBS]:
            call.result()
    for name in models:
        tagger.load(name).find('[lemma="wolf"]', _TEXT)  # which needs all of its tables
    print(f"The compiled code is in {folder}")


def _run_quietly(job: Callable[[Path], None]) -> None:
    """The jobs are too small to be done well, and would say so."""
    from tqdm import tqdm

    logging.disable()
    # Its default lock is a semaphore, which a worker would leave behind, with a warning.
    tqdm.set_lock(threading.RLock())
    with TemporaryDirectory() as folder:
        job(Path(folder))


def _tag(folder: Path) -> None:
    tagger.load().tag_text(_TEXT, confidence=True)  # Every model uses the same kernels.
    tagger.load().find("NOUN", _TEXT)
    (source := folder / "text.txt").write_text(_TEXT)
    for name in ("slash", "conllu", "tsv", "csv", "jsonl", "vertical", "html"):
        tag([str(source), "--format", name, "-o", str(folder / name)], standalone_mode=False)


def _use_an_hmm(_: Path) -> None:
    # The second model's probabilities would underflow, so it is worked in logs.
    for rare in (0.5, 1e-300):
        model = tagger.HMM([0.5, 0.5], [[1 - rare, rare]] * 2, [[0.5, 0.5]] * 2)
        observed = model.sample(3).observed
        model.baum_welch([observed], iterations=1)
        model.posteriors(observed)
        model.viterbi(observed)
        model.viterbi_tables(observed)
        model.n_best(observed, 2)
        model.predict_states(observed)


def _learn(folder: Path) -> None:
    from tagger.training.correction import LEAST_TOKENS

    rng, source = random.Random(0), folder / "corpus.conllu"
    source.write_text("".join(_nonsense(rng) for _ in range(LEAST_TOKENS // _LENGTH + 1)))
    corpus = tagger.read_corpus(source)
    model = tagger.train(corpus[:_FEW], silver=corpus[_FEW:])
    model = tagger.update(model, corpus[-_FEW:])
    tagger.evaluate(tagger.refine(model, corpus[:_FEW], steps=1), corpus[:_FEW])


def _nonsense(rng: random.Random) -> str:
    """A sentence in CoNLL-U, with enough rare and ambiguous words to train every part."""
    words, lines = [], []
    for number in range(1, _LENGTH + 1):
        lemma = "".join(rng.choices("abcdefg", k=rng.choice((1, 1, 1, 5))))
        upos, (ending, feature) = rng.choice(("NOUN", "VERB")), rng.choice(_ENDINGS)
        words.append(lemma + ending)
        lines.append(f"{number}\t{words[-1]}\t{lemma}\t{upos}\t_\t{feature}\t_\t_\t_\t_\n")
    return f"# text = {' '.join(words)}\n{''.join(lines)}\n"


JOBS = (_tag, _use_an_hmm, _learn)
