"""Mapping a corpus's own tags to the twelve universal ones, by NLTK's maps."""

import logging
from collections import Counter

from tagger.corpora.nltk_data import fetching
from tagger.system.errors import TaggerError, listed

logger = logging.getLogger(__name__)

_MAPS = ("en-ptb", "en-brown", "es-cast3lb", "ca-cat3lb", "nl-alpino", "zh-sinica")
# These list only a tag's category and type, which its features follow: nc for ncms000, or for NC.
_BY_FIRST_TWO_LETTERS = ("es-cast3lb", "ca-cat3lb")
_LEAST_COVERAGE = 0.8


def universal_map(tags: Counter[str], name: str) -> dict[str, str]:
    """The universal tag for each of these, by the map that covers the most tokens."""

    def coverage(mapping: dict[str, str]) -> int:
        return sum(tags[tag] for tag, universal in mapping.items() if universal != "X")

    maps = fetching("taggers/universal_tagset", lambda: [_map(each, tags) for each in _MAPS])
    best = max(maps, key=coverage)
    if coverage(best) < _LEAST_COVERAGE * tags.total():
        raise TaggerError(
            f"{name}: none of the universal maps ({', '.join(_MAPS)}) fits these tags; leave out "
            "--tagset, and use a model of the corpus's own tagset"
        )
    if unmapped := [f"{tag} ({n:,})" for tag, n in tags.most_common() if tag not in best]:
        logger.warning(f"{name}: tags that the universal map lacks became X: {listed(unmapped)}")
    return {tag: best.get(tag, "X") for tag in tags}


def _map(source: str, tags: Counter[str]) -> dict[str, str]:
    """Read from its file, since NLTK's dictionary adds an X for each unknown tag looked up."""
    import nltk.data

    text = nltk.data.load(f"nltk:taggers/universal_tagset/{source}.map", format="text")
    mapped = dict(line.strip().split("\t") for line in text.splitlines() if line.strip())
    if source in _BY_FIRST_TWO_LETTERS:
        short = {key.lower(): universal for key, universal in mapped.items()}
        mapped = {tag: short[tag[:2].lower()] for tag in tags if tag[:2].lower() in short}
    return {tag: mapped[tag] for tag in tags if tag in mapped}
