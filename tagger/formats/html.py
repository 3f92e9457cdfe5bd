"""Tagged text as HTML: coloured by word class, with doubtful tokens marked.

These are plain strings and not templates, because they are written for every token of a stream.
"""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from importlib.resources import files
from itertools import accumulate, pairwise
from zlib import crc32

from tagger.formats.tag_names import TAG_NAMES, WORD_CLASSES

DOUBTFUL_BELOW = 0.9
NOTEBOOK_TOKENS = 2000  # a notebook keeps what it shows, and slows down on more

_CLASS_OF = {tag: word_class for word_class, tags in WORD_CLASSES.items() for tag in tags}
# Brown's hundreds of tags begin with the two letters of their family.
_BROWN_FAMILIES = {
    "noun": "NN NR",
    "name": "NP",
    "verb": "VB",
    "auxiliary": "BE DO HV MD",
    "adjective": "JJ OD",
    "adverb": "QL RB RN WQ WR",
    "pronoun": "EX PN PP WP",
    "determiner": "AB AP AT CD DT WD",
    "connective": "CC CS IN RP TO",
    "other": "FW UH",
}
_CLASS_OF_START = {s: name for name, starts in _BROWN_FAMILIES.items() for s in starts.split()}


def page_head(title: str, *styles: str) -> str:
    """The start of a page that can load nothing and run nothing, up to and including <body>."""
    return (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy"'
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{escape(title)}</title>\n{_style('page', 'tokens', *styles)}</head>\n<body>\n"
    )


def page_start() -> str:
    legend = " ".join(f'<span class="chip {name}">{name}</span>' for name in WORD_CLASSES)
    return (
        f'{page_head("Tagged text")}<main class="hmm-tagger">\n<header class="legend">'
        f'<span class="word-classes">{legend}</span> '
        f'<span class="chip doubtful">under {DOUBTFUL_BELOW:.0%} sure</span></header>\n'
    )


def file_heading(name: str) -> str:
    return f"<h2>{escape(name)}</h2>\n"


def page_end() -> str:
    return "</main>\n</body>\n</html>\n"


def sentences_html(
    words: Sequence[str],
    tags: Sequence[str],
    lengths: Sequence[int],
    confidence: Sequence[float] | None,
) -> str:
    """A paragraph for each sentence. All but `lengths` have one entry per token."""
    percents = [None] * len(words) if confidence is None else [int(100 * p) for p in confidence]
    tokens = [
        f"{before}{escape(word, quote=False)}{after}"
        for word, (before, after) in zip(words, map(_markup, tags, percents), strict=True)
    ]
    return "".join(
        f'<p class="sentence" dir="auto">{" ".join(tokens[start:end])}</p>\n'
        for start, end in pairwise(accumulate(lengths, initial=0))
    )


def notebook_html(
    words: Sequence[str],
    tags: Sequence[str],
    lengths: Sequence[int],
    confidence: Sequence[float] | None,
) -> str:
    """The start of a text as a fragment whose styles touch nothing else on the page."""
    shown = min(len(words), NOTEBOOK_TOKENS)
    ends = sorted({min(end, shown) for end in accumulate(lengths, initial=0)})
    text = sentences_html(
        words[:shown],
        tags[:shown],
        [end - start for start, end in pairwise(ends)],
        None if confidence is None else confidence[:shown],
    )
    rest = f"<p>… and {len(words) - shown:,} more tokens</p>" if shown < len(words) else ""
    # Notebooks would otherwise typeset whatever stands between two dollar signs.
    classes = "hmm-tagger tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">{_style("tokens")}{text}{rest}</div>'


def colour_of(tag: str) -> str:
    """The style class of a tag. In other tagsets, tags that start alike share a colour."""
    if word_class := _CLASS_OF.get(tag.upper()) or _CLASS_OF_START.get(tag[:2]):
        return word_class
    if not tag[:1].isalnum():
        return "other"
    colours = list(WORD_CLASSES)
    return f"{colours[crc32(tag[:2].encode(errors='replace')) % len(colours)]} arbitrary"


def spelled_out(tag: str) -> str:
    return f"{tag}: {TAG_NAMES[tag]}" if tag in TAG_NAMES else tag


@lru_cache(maxsize=1 << 14)
def _markup(tag: str, percent: int | None) -> tuple[str, str]:
    """What goes before and after a word with this tag and confidence."""
    classes, title = colour_of(tag), spelled_out(tag)
    if percent is not None:
        title += f" ({percent}% sure)"
        if percent < 100 * DOUBTFUL_BELOW:
            classes += " doubtful"
    return f'<ruby class="{classes}" title="{escape(title)}">', f"<rt>{escape(tag)}</rt></ruby>"


def _style(*names: str) -> str:
    sheets = (files("tagger.formats") / "styles" / f"{name}.css" for name in names)
    return f"<style>\n{''.join(sheet.read_text('utf-8') for sheet in sheets)}</style>\n"
