"""From tokens to the distinct words under which they are looked up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from tagger.compiled import Ints
from tagger.lattice.arrays import offsets_of
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE, fold_case, key_of


class Words:
    """Tokens as numbers: token i is the word `keys[ids[i]]`."""

    def __init__(self, tokens: Sequence[str], lengths: Ints) -> None:
        self.starts = offsets_of(lengths)
        if self.starts[-1] != len(tokens):
            raise ValueError(f"the lengths add up to {self.starts[-1]}, for {len(tokens)} tokens")
        spelled, self._index = _numbering(), _numbering()
        ids = _number(tokens, spelled)
        try:
            keys = list(map(key_of, spelled))
        except (AttributeError, TypeError):
            odd = next(token for token in spelled if not isinstance(token, str))
            raise TypeError(f"a token must be a string, not {odd!r}") from None
        self.ids = _number(keys, self._index)[ids]
        if QUOTE in self._index:
            self._orient_quotes()

    @property
    def keys(self) -> list[str]:
        return list(self._index)

    def _orient_quotes(self) -> None:
        """A plain quote opens and closes in turn, but closes at the end of a sentence."""
        places = np.flatnonzero(self.ids == self._index[QUOTE])
        sentences = np.searchsorted(self.starts, places, "right")
        earlier = np.arange(len(places)) - np.searchsorted(sentences, sentences)
        closes = (earlier % 2 == 1) | (places + 1 == self.starts[sentences])
        self.ids[places] = np.where(closes, self._index[CLOSING_QUOTE], self._index[OPENING_QUOTE])

    def recase_headlines(self, usual_casing: Mapping[str, str]) -> None:
        """Where a whole sentence is in capitals or title case, look up words' usual casings.

        `usual_casing` maps a folded word to its commonest spelling.
        """
        keys = self.keys
        # Title case leaves only short words in lower case, so one long one settles the matter.
        votes = [-1000 * (len(k) > 3) if k.islower() else k[:1].isupper() for k in keys]
        tally = offsets_of(np.array(votes, np.int64)[self.ids])[self.starts]
        for sentence in np.flatnonzero(np.diff(tally) >= 3).tolist():
            ids = self.ids[self.starts[sentence] : self.starts[sentence + 1]]
            written = [keys[word] for word in ids.tolist()]
            usual = [usual_casing.get(fold_case(key), "") for key in written]
            raised = [u for w, u in zip(written, usual, strict=True) if w[:1].isupper()][1:]
            ordinary = sum(map(str.islower, raised))
            if ordinary >= 2 and ordinary >= 0.5 * len(raised):
                recased = [u or w.capitalize() for w, u in zip(written, usual, strict=True)]
                recased[0] = recased[0][:1].upper() + recased[0][1:]
                ids[:] = _number(recased, self._index)


def _numbering() -> dict[str, int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


def _number(items: Sequence[str], numbering: dict[str, int]) -> Ints:
    return np.fromiter(map(numbering.__getitem__, items), np.int64, len(items))
