"""NLTK's tagged corpora by name, fetched when they are missing, and its universal tag maps."""

import io
import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar
from zipfile import BadZipFile

from tagger.errors import TaggerError
from tagger.formats.decoding import split_lines
from tagger.formats.parsed import TRACE, ParsedSentence
from tagger.formats.slash import read_slash, unescape
from tagger.formats.trees import read_trees

logger = logging.getLogger(__name__)
Found = TypeVar("Found")

# Each corpus with the NLTK package that holds it.
PACKAGES = {
    name: name
    for name in (
        "alpino", "brown", "cess_cat", "cess_esp", "conll2000", "conll2002", "conll2007",
        "dependency_treebank", "floresta", "indian", "mac_morpho", "masc_tagged", "nps_chat", "ptb",
        "sinica_treebank", "treebank",
    )
} | {"timit_tagged": "timit", "universal_treebanks": "universal_treebanks_v20"}  # fmt: skip
CONNECT_SECONDS = 6.0


def documents(name: str) -> list[str]:
    return _fetching(PACKAGES[name], lambda: sorted(_reader(name).fileids()))


def read_document(name: str, document: str) -> Iterator[ParsedSentence]:
    reader = _reader(name)
    # Our own readers are several times faster, and give the same by name as by path.
    if read := {"brown": read_slash, "treebank": read_trees}.get(name):
        yield from read(split_lines(reader.raw(document)), f"{name}/{document}")
        return
    tagged = reader.tagged_posts if name == "nps_chat" else reader.tagged_sents
    for number, sentence in enumerate(tagged(document), 1):
        if pairs := [(word, tag) for word, tag in sentence if word.strip() and tag != TRACE]:
            words = [unescape(word) for word, _ in pairs]
            tags = ["_".join((tag or "").split()) or None for _, tag in pairs]
            yield ParsedSentence(words, tags, [number] * len(pairs))


def universal_map(tags: Counter[str], name: str) -> dict[str, str]:
    """The universal tag for each of these, by the one of NLTK's maps that knows the most."""
    from nltk.tag.mapping import tagset_mapping

    def load() -> list[dict[str, str]]:
        sources = ("en-ptb", "en-brown", "es-cast3lb", "ca-cat3lb", "nl-alpino", "zh-sinica")
        return [dict(tagset_mapping(source, "universal")) for source in sources]

    def coverage(mapping: dict[str, str]) -> int:
        return sum(count for tag, count in tags.items() if mapping.get(tag, "X") != "X")

    best = max(_fetching("universal_tagset", load), key=coverage)
    if coverage(best) < 0.8 * tags.total():
        raise TaggerError(
            f"{name}: NLTK has no universal map for these tags; leave out --tagset, "
            "and use a model of the corpus's own tagset"
        )
    return {tag: best.get(tag, "X") for tag in tags}


def _reader(name: str) -> Any:
    import nltk.corpus

    return getattr(nltk.corpus, name)


def _fetching(package: str, find: Callable[[], Found]) -> Found:
    """Call `find`, downloading the package first if NLTK cannot find it."""
    with suppress(LookupError, BadZipFile):
        return find()
    logger.warning(f"{package} is not installed, so NLTK's downloader is fetching it")
    if _download(package):
        with suppress(LookupError, BadZipFile):
            return find()
    raise TaggerError(
        f"{package} is not installed and could not be downloaded; "
        f"run `python -m nltk.downloader {package}` when online, "
        "or `conda install -c conda-forge nltk_data`, or set NLTK_DATA to a folder that has it"
    )


def _download(package: str) -> bool:
    from nltk.downloader import Downloader

    downloader = Downloader()
    online = threading.Event()

    def fetch_index() -> None:
        with suppress(OSError, ValueError, SyntaxError):  # SyntaxError: the answer is not XML
            downloader.index()
            online.set()

    # NLTK waits two minutes on a dead network. The index is small, so it serves as a quick test.
    attempt = threading.Thread(target=fetch_index, daemon=True)
    attempt.start()
    attempt.join(CONNECT_SECONDS)
    return online.is_set() and bool(
        downloader.download(package, quiet=True, print_error_to=io.StringIO())
    )
