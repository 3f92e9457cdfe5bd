"""Words that a file gives one by one, looked up as they would be in running text.

Our own output keeps the user's characters, so it has tokens such as `<i>`, `&amp;` and
`commit- tee`. Tagging it anew must read them as the first run did.
"""

import re
from itertools import accumulate, pairwise

import numpy as np

from tagger.formats.passage import Passage
from tagger.text.keys import INVISIBLE
from tagger.text.tokenizer import Tokenizer

_MAY_BE_MARKED_UP = re.compile(f"[<&_* {INVISIBLE}]")
_BROKEN = re.compile("(?<=[-\u2010\u00ad]) ")  # We write a word's line break as a space.


def with_running_keys(passage: Passage, tokenizer: Tokenizer, *, contractions: bool) -> Passage:
    """Such words get the keys that the tokeniser gives them, when it reads their sentences again.

    With `contractions`, a token such as "du" gets the key of its first word, whose tag it has.
    """
    words = passage.sentences.words
    contractions = contractions and bool(tokenizer.conventions.contractions)
    bounds = pairwise(accumulate(passage.sentences.lengths, initial=0))
    is_joined = passage.joined or [False] * len(words)
    pieces: list[str] = []
    word_at: dict[tuple[int, int], int] = {}  # by its start and end in the pieces, joined
    end = 0
    for first, stop in bounds:
        if contractions or _MAY_BE_MARKED_UP.search("".join(words[first:stop])):
            for index in range(first, stop):
                word = words[index]
                gap = "\n\n" if index == stop - 1 else "" if is_joined[index] else " "
                pieces += _BROKEN.sub("\n", word) if " " in word else word, gap
                word_at[end, end + len(word)] = index
                end += len(word) + len(gap)
    if not pieces:
        return passage

    running, keys = tokenizer.split("".join(pieces)), list(words)
    starts, ends = np.asarray(running.starts).tolist(), np.asarray(running.ends).tolist()
    for i, (start, end, key) in enumerate(zip(starts, ends, running.keys, strict=True)):
        if (found := word_at.pop((start, end), None)) is not None:
            is_contraction = starts[i + 1 : i + 2] == [start]
            if contractions if is_contraction else _MAY_BE_MARKED_UP.search(words[found]):
                keys[found] = key
    return passage._replace(sentences=passage.sentences._replace(keys=keys))
