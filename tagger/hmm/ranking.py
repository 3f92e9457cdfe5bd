"""Which of several models explains a sequence best."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from tagger.hmm.alphabet import as_steps, show
from tagger.hmm.model import HMM
from tagger.system.errors import TaggerError


def rank_models(
    models: Mapping[Any, HMM] | Iterable[HMM], observed: Iterable[Hashable]
) -> list[tuple[Any, float]]:
    """(key, log-likelihood) for each model, best first. The keys of a list are its indexes."""
    observed = as_steps(observed, "the sequence")
    scores = []
    for key, model in models.items() if isinstance(models, Mapping) else enumerate(models):
        if not isinstance(model, HMM):
            raise TaggerError(
                f"model {show(key)} is a {type(model).__name__}; pass an HMM, or a fit's .model"
            )
        try:
            scores.append((key, model.log_likelihood(observed)))
        except TaggerError as error:
            raise TaggerError(f"model {show(key)}: {error}") from None
    return sorted(scores, key=lambda entry: -entry[1])
