"""What the HMM's states stand for: a value in each of one or two named columns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tagger.jit import Bools, Ints

TAG_COLUMNS = ("upos", "xpos")
MAX_STATES = 5000
UPOS = frozenset({
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
})  # fmt: skip


def conllu_tagset(tagset: str | None, tags: Collection[str]) -> str:
    """Which CoNLL-U column some tags belong in: "upos" or "xpos"."""
    if tagset in TAG_COLUMNS:
        return tagset
    return "upos" if set(tags) <= UPOS else "xpos"


@dataclass(frozen=True, eq=False)
class Labels:
    """Kernels know only the states' numbers. A new state gets the next, so none ever changes."""

    columns: Mapping[str, Sequence[str]]  # under "upos" or "xpos", a value for each state
    tag_column: str  # the one that is called `tag`

    def __len__(self) -> int:
        return len(self.state_tags)

    @property
    def state_tags(self) -> Sequence[str]:
        return self.columns[self.tag_column]

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.state_tags)))

    @cached_property
    def tag_of(self) -> Ints:
        """Each state's index in `tags`. The boundary, which is the last state, follows them."""
        indices = {tag: index for index, tag in enumerate(self.tags)}
        return np.array([*map(indices.__getitem__, self.state_tags), len(self.tags)])

    @cached_property
    def tag_objects(self) -> NDArray[np.object_]:
        """`state_tags` as an array, which is the quickest way to look many up."""
        return np.array(self.state_tags, object)

    def states_of(self, tags: Collection[str]) -> tuple[int, ...]:
        return tuple(sorted(state for tag in tags for state in self._states_by_tag.get(tag, ())))

    @cached_property
    def _states_by_tag(self) -> dict[str, list[int]]:
        states: dict[str, list[int]] = {}
        for state, tag in enumerate(self.state_tags):
            states.setdefault(tag, []).append(state)
        return states

    @cached_property
    def openers(self) -> Ints:
        """For a state with the tag I-X, one with B-X; otherwise -1."""
        states = {tag: state for state, tag in enumerate(self.state_tags)}
        begun = (f"B-{tag[2:]}" if tag.startswith("I-") else "" for tag in self.state_tags)
        return np.array([states.get(tag, -1) for tag in begun])

    @property
    def strays(self) -> Bools:
        """State × next state, with the boundary: where I-X would follow neither B-X nor I-X."""
        kinds = np.array([t[2:] if t.startswith(("B-", "I-")) else "" for t in self.state_tags])
        kinds, continues = np.append(kinds, ""), np.append(self.openers >= 0, False)
        strays: Bools = continues & (kinds[:, None] != kinds)
        return strays
