"""Which states a token may take. Gold tags, fixed tags and a user's lexicon all come to this."""

from collections.abc import Mapping

import numpy as np

from tagger.model.keys import Keys
from tagger.model.labels import Labels
from tagger.model.pieces import Pieces
from tagger.model.word_cache import Constraints

Allowed = tuple[int, ...]  # states

_FREE = Constraints(np.empty(0, np.int64), np.empty((0, 0), bool))
_MARKUP_TAGS = ("SYM", "X", "O")  # the first that the model has


def constraints_on(
    keys: Keys,
    labels: Labels,
    fixed: Mapping[int, Allowed] | None,
    user_lexicon: Mapping[str, Allowed] | None,
) -> Constraints:
    if user_lexicon:
        listed = {i: user_lexicon[key] for i, key in enumerate(keys.packed) if key in user_lexicon}
        fixed = {**listed, **(fixed or {})}
    if not fixed:
        return _FREE
    rows = {states: row for row, states in enumerate(set(fixed.values()))}
    allowed = np.zeros((len(rows), len(labels)), bool)
    for states, row in rows.items():
        allowed[row, states] = True
    of_tokens = np.full(len(keys.offsets) - 1, -1)
    of_tokens[list(fixed)] = [rows[states] for states in fixed.values()]
    return Constraints(of_tokens, allowed)


def constraints_on_pieces(constraints: Constraints, pieces: Pieces, labels: Labels) -> Constraints:
    """The same for the pieces' tokens, with markup held to one state."""
    of_tokens, allowed = constraints
    of_tokens = of_tokens[pieces.sources] if len(of_tokens) else np.full(len(pieces.sources), -1)
    states = [labels.state_tags.index(tag) for tag in _MARKUP_TAGS if tag in labels.tags]
    allowed = allowed.reshape(-1, len(labels))
    if states:
        markup = of_tokens[pieces.first_markup :]
        markup[markup < 0] = len(allowed)
        allowed = np.vstack([allowed, np.arange(len(labels)) == states[0]])
    return Constraints(of_tokens, allowed)
