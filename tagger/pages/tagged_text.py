"""Tagged text in colour, as a page or in a notebook. tokens.py draws the text itself."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from html import escape, unescape
from itertools import accumulate, chain, islice, pairwise
from typing import Any

from tagger.pages.labels import COLUMN_LABELS
from tagger.pages.rendering import PAGE_END, fragment, page_start, styles
from tagger.pages.tokens import DOUBTFUL_BELOW, TAG_JOINER, passage
from tagger.text.sentences import Sentences

NOTEBOOK_TOKENS = 2000  # A notebook keeps what it shows, and slows down on more.

# The two things that a style sheet cannot do: move a tapped word out from under its details, and
# close those on Escape. All else works where scripts are turned off.
_HANDLERS = {
    "onclick": "this.querySelector('span:focus')?.scrollIntoView({block: 'nearest'})",
    "onkeydown": "if (event.key == 'Escape') event.target.blur()",
}
_DOUBTFUL_TOKEN = re.compile(rb'<span (class="doubtful .*?)</span>', re.DOTALL)
_TAGS_OF_TOKEN = re.compile(rb'<i data-tag="([^"]*)">')


class Page:
    """Puts passages together in order, numbering their doubtful words and counting their tags."""

    def __init__(self, title: str = "Tagged text") -> None:
        self._title = title
        self._doubtful = 0
        self._tags: Counter[bytes] = Counter()

    def start(self) -> bytes:
        head = page_start(self._title, ["text"], list(_HANDLERS.values()))
        handlers = " ".join(f'{event}="{code}"' for event, code in _HANDLERS.items())
        return _encoded(f'{head}\n<main class="hmm-tagger" {handlers}>\n<article class="text"><p>')

    def heading(self, name: str) -> bytes:
        return _encoded(f'</p>\n<h2 dir="auto">{escape(name)}</h2>\n<p>')

    def add(self, passages: bytes) -> bytes:
        self._tags.update(_TAGS_OF_TOKEN.findall(passages))
        return _DOUBTFUL_TOKEN.sub(self._linked_to_next, passages)

    def end(self) -> bytes:
        counts: Counter[str] = Counter()
        for joined, count in self._tags.items():
            for tag in unescape(joined.decode()).split(TAG_JOINER):
                counts[tag] += count
        end = fragment(
            "text_end",
            title=self._title,
            tokens=self._tags.total(),
            doubtful=self._doubtful,
            threshold=DOUBTFUL_BELOW,
            counts=dict(counts.most_common()),
        )
        return _encoded(end + PAGE_END)

    def _linked_to_next(self, token: re.Match[bytes]) -> bytes:
        self._doubtful += 1
        link = b'<a href="#doubtful-%d" aria-label="Next doubtful word"></a>' % (self._doubtful + 1)
        return b'<span id="doubtful-%d" %b%b</span>' % (self._doubtful, token[1], link)


def notebook_fragment(
    sentences: Sequence[Sequence[Any]],
    text: str | None,
    *,
    language: str | None = None,
    vocabulary: Collection[str] = (),
) -> str:
    """The start of sentences of `Token`s, with styles that touch nothing else on the page."""
    tokens = list(islice(chain.from_iterable(sentences), NOTEBOOK_TOKENS))
    stops = sorted({min(end, len(tokens)) for end in accumulate(map(len, sentences), initial=0)})
    is_in_order = all(a.end <= b.start for a, b in pairwise(tokens))
    if not (text and is_in_order and all(text[t.start : t.end] == t.text for t in tokens)):
        text = None  # The list has been changed since it was made from this text.
    # Only in its text can a contraction be shown as it was written, with the tags of its words.
    words = [word for token in tokens for word in token.words] if text else tokens

    def column(name: str) -> list[Any]:
        return [getattr(word, name) for word in words]

    lengths = [stop - start for start, stop in pairwise(stops)]
    shown = passage(
        Sentences(column("text"), column("text"), column("start"), column("end"), lengths),
        column("tag"),
        None if None in column("confidence") else column("confidence"),
        text=text and text[: max(column("end"), default=0)],
        columns={name: column(name) for name in COLUMN_LABELS},
        language=language,
        vocabulary=vocabulary,
    )
    more = sum(map(len, sentences)) - len(tokens)
    return fragment("notebook", css=styles("tokens"), passage=shown, more=more)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
