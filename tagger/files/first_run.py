"""The first job after an install has to compile, and does that on two cores."""

import logging
import os

import numpy as np

from tagger.api import Tagger
from tagger.jit.cache import has_to_compile
from tagger.model.decode import decode
from tagger.model.keys import keys_for
from tagger.morphology.stored import empty_morphology
from tagger.text.conventions import Conventions
from tagger.text.packed import pack
from tagger.text.tokenizer import Tokenizer


def compile_side_by_side(model: Tagger, *, needs_morphology: bool) -> None:
    """This process compiles the decoder, while a fork puts the other kernels in the cache."""
    if len(os.sched_getaffinity(0)) > 1 and has_to_compile(decode):
        from tagger.system.processes import process_pool

        with process_pool(1, _compile_the_others, forks=True) as submit:
            others = submit(needs_morphology)
            model.tag([])
            others.result()


def _compile_the_others(needs_morphology: bool) -> None:
    """Every model has the same kernels, so an empty one will do."""
    from tagger.morphology.analyser import Analyser

    logging.disable()  # The parent says that we are compiling.
    keys_for(["a"], [1])
    words = pack(Tokenizer(Conventions(), {}).split("a").words)
    if needs_morphology:
        Analyser(empty_morphology(1)).analyse(words, words, np.zeros(1, np.int64), [1])
