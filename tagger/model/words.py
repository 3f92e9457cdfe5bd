"""From tokens to the distinct words under which they are looked up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count

import numpy as np

from tagger.compiled import Ints
from tagger.lattice.arrays import offsets_of
from tagger.text.keys import CLOSING_QUOTE, OPENING_QUOTE, QUOTE, fold_case, keys_of
from tagger.words.hashing import EXACT, LOWER, UPPER, hash_strings, number_distinct, spell_out

_SHORTEST_STEM, _LONGEST_ENDING = 3, 10


class Words:
    """Tokens as numbers: token i is the word `keys[ids[i]]`.

    It was spelt `spelled[spelling_ids[i]]`, and `written` is `ids` before headlines are recased.
    """

    def __init__(self, tokens: Sequence[str], lengths: Ints) -> None:
        self.starts = offsets_of(lengths)
        if self.starts[-1] != len(tokens) or lengths.min(initial=0) < 0:
            raise ValueError(f"the lengths must be 0 or more and add up to {len(tokens)} tokens")
        try:
            self.spelling_ids, firsts = number_distinct(hash_strings(tokens))
        except TypeError:
            odd = next(token for token in tokens if not isinstance(token, str))
            raise TypeError(f"a token must be a string, not {odd!r}") from None
        self.spelled = list(map(tokens.__getitem__, firsts.tolist()))
        # Two spellings can have one key, so a key can be listed twice.
        self.keys = [*keys_of(self.spelled), OPENING_QUOTE, CLOSING_QUOTE]
        self.spellings = spell_out(self.keys)
        self.ids = self.written = self.spelling_ids.copy()
        self._orient_quotes()

    def _orient_quotes(self) -> None:
        """A plain quote opens and closes in turn, but closes at the end of a sentence."""
        is_quote = self.spellings.classes[:, EXACT] == _quote_hash()
        if not is_quote.any():
            return
        places = np.flatnonzero(is_quote[self.ids])
        sentences = np.searchsorted(self.starts, places, "right")
        earlier = np.arange(len(places)) - np.searchsorted(sentences, sentences)
        closes = (earlier % 2 == 1) | (places + 1 == self.starts[sentences])
        self.ids[places] = len(self.keys) - 2 + closes

    def recase_headlines(self, usual_casing: Mapping[str, str]) -> None:
        """Where a whole sentence is in capitals or title case, look up words' usual casings.

        `usual_casing` maps a folded word to its commonest spelling.
        """
        keys, initials, sizes = self.keys, self.spellings.initials, np.diff(self.spellings.offsets)
        # Title case leaves only short words in lower case, so one long one settles the matter.
        votes = (initials == UPPER) - 1000 * ((initials == LOWER) & (sizes > 3))
        tally = offsets_of(votes[self.ids])[self.starts]
        self.ids = self.written.copy()
        added: dict[str, int] = defaultdict(count(len(keys)).__next__)
        for sentence in np.flatnonzero(np.diff(tally) >= 3).tolist():
            ids = self.ids[self.starts[sentence] : self.starts[sentence + 1]]
            written = [keys[word] for word in ids.tolist()]
            usual = [_usual(key, usual_casing) for key in written]
            raised = [u for w, u in zip(written, usual, strict=True) if w[:1].isupper()][1:]
            ordinary = sum(map(str.islower, raised))
            if ordinary >= 2 and ordinary >= 0.5 * len(raised):
                recased = [u or w.capitalize() for w, u in zip(written, usual, strict=True)]
                recased[0] = recased[0][:1].upper() + recased[0][1:]
                ids[:] = [added[key] for key in recased]
        if added:
            self.keys = [*keys, *added]
            self.spellings = self.spellings.followed_by(spell_out(list(added)))


def _usual(key: str, usual_casing: Mapping[str, str]) -> str:
    """A new word is taken to be ordinary if it begins with an ordinary one."""
    folded = fold_case(key)
    if folded in usual_casing:
        return usual_casing[folded]
    for size in range(len(folded) - 1, max(_SHORTEST_STEM, len(folded) - _LONGEST_ENDING) - 1, -1):
        if usual_casing.get(folded[:size], "").islower():
            return key.replace("İ", "i").lower()
    return ""


@cache
def _quote_hash() -> int:
    return int(spell_out([QUOTE]).classes[0, EXACT])
