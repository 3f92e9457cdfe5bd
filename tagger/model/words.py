"""From tokens to the distinct words under which they are looked up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from tagger.compiled import Ints
from tagger.lattice.arrays import offsets_of
from tagger.model.hashing import LOWER, UPPER, hash_strings, number_distinct, spell_out
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE, fold_case, keys_of


class Words:
    """Tokens as numbers: token i is spelt `spelled[spelling_ids[i]]` and is the word `keys[ids[i]]`.

    `written` is `ids` before any headline was recased.
    """

    def __init__(self, tokens: Sequence[str], lengths: Ints) -> None:
        self.starts = offsets_of(lengths)
        if self.starts[-1] != len(tokens):
            raise ValueError(f"the lengths add up to {self.starts[-1]}, for {len(tokens)} tokens")
        try:
            self.spelling_ids, firsts = number_distinct(hash_strings(tokens))
        except TypeError:
            odd = next(token for token in tokens if not isinstance(token, str))
            raise TypeError(f"a token must be a string, not {odd!r}") from None
        self.spelled = list(map(tokens.__getitem__, firsts.tolist()))
        self._index: dict[str, int] = defaultdict(count().__next__)
        self.ids = self.written = self._number(keys_of(self.spelled))[self.spelling_ids]
        if QUOTE in self._index:
            self._orient_quotes()
        self.keys = list(self._index)
        self.spellings = spell_out(self.keys)

    def _number(self, keys: Sequence[str]) -> Ints:
        return np.fromiter(map(self._index.__getitem__, keys), np.int64, len(keys))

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
        keys, offsets = self.keys, self.spellings.offsets
        sizes = np.diff(offsets)
        initials = np.append(self.spellings.kinds, 0)[offsets[:-1]] * (sizes > 0)
        # Title case leaves only short words in lower case, so one long one settles the matter.
        votes = (initials == UPPER) - 1000 * ((initials == LOWER) & (sizes > 3))
        tally = offsets_of(votes[self.ids])[self.starts]
        self.ids = self.written.copy()
        for sentence in np.flatnonzero(np.diff(tally) >= 3).tolist():
            ids = self.ids[self.starts[sentence] : self.starts[sentence + 1]]
            written = [keys[word] for word in ids.tolist()]
            usual = [usual_casing.get(fold_case(key), "") for key in written]
            raised = [u for w, u in zip(written, usual, strict=True) if w[:1].isupper()][1:]
            ordinary = sum(map(str.islower, raised))
            if ordinary >= 2 and ordinary >= 0.5 * len(raised):
                recased = [u or w.capitalize() for w, u in zip(written, usual, strict=True)]
                recased[0] = recased[0][:1].upper() + recased[0][1:]
                ids[:] = self._number(recased)
        if len(self._index) > len(keys):
            self.keys = list(self._index)
            self.spellings = spell_out(self.keys)
