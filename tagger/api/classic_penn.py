"""From English-EWT's Penn tags to the classic ones of the Wall Street Journal.

EWT added tags for web text, tags the preposition "to" as IN, files most dashes under the comma,
and splits compounds at their hyphens, so a model of it has hardly met one whole.
"""

from functools import lru_cache

import regex

from tagger.text.keys import QUOTE, key_of

# Petrov, Das and McDonald's twelve tags, as NLTK maps the Treebank's to them.
_UNIVERSAL = {
    "ADJ": "JJ JJR JJS",
    "ADP": "IN",
    "ADV": "RB RBR RBS WRB",
    "CONJ": "CC",
    "DET": "DT EX PDT WDT",
    "NOUN": "NN NNP NNPS NNS",
    "NUM": "CD",
    "PRON": "PRP PRP$ WP WP$",
    "PRT": "POS RP TO",
    "VERB": "MD VB VBD VBG VBN VBP VBZ",
    "X": "FW LS SYM UH",
    ".": "# $ `` '' ( ) -LRB- -RRB- , . :",
}
UNIVERSAL_OF = {tag: coarse for coarse, tags in _UNIVERSAL.items() for tag in tags.split()}

# Tags for pieces of words. They say nothing of a word's class, so the model has to choose again.
FRAGMENTS = frozenset({"AFX", "GW", "XX"})

_RENAMED = {"ADD": "NN", "HYPH": "SYM", "NFP": "SYM", "-LRB-": "(", "-RRB-": ")", ",": ":"}
# Brackets that arrive in the Treebank's own spelling get its own tags.
_BY_WORD = {f"-{side}{shape}B-": f"-{side}RB-" for side in "LR" for shape in "RSC"}
_BY_WORD |= {"“": "``", "”": "''"}
# Words that the classic guidelines give one tag wherever they stand.
_BY_PATTERN = {
    "TO": regex.compile(r"(?i)to"),
    "CD": regex.compile(
        r"\d+([.,:/]\d+)*|(?i:(twen|thir|for|fif|six|seven|eigh|nine)ty-"
        r"(one|two|three|four|five|six|seven|eight|nine))"
    ),
    "(": regex.compile(r"[(\[{]"),
    ")": regex.compile(r"[)\]}]"),
    "``": regex.compile(r"``?"),
    "''": regex.compile(r"''"),
    ",": regex.compile(r","),
    ":": regex.compile(r"[;:]|[-–]+|\.{3,}"),
    "#": regex.compile(r"#"),
    "$": regex.compile(r"[A-Z]{0,2}\p{Sc}"),
    "SYM": regex.compile(r"/"),
}
_COMPOUND = regex.compile(r"\w[\w.,/']*(-[\w.']+)*-\p{L}[\w.']*")
# EWT keeps these prefixes attached, so the model tags such words well by itself.
_PREFIXED = regex.compile(r"(?i)(anti|co|de|e|ex|mid|mis|non|out|over|post|pre|pro|re|un|under)-")


def to_classic(sentence: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The sentence must be free of FRAGMENTS."""
    classic = [(word, _classic_tag(word, tag)) for word, tag in sentence]
    for i, (word, tag) in enumerate(classic):
        if "-" in word and _COMPOUND.fullmatch(word) and not _PREFIXED.match(word):
            before = classic[i - 1][1] if i else ""
            after = classic[i + 1][1] if i + 1 < len(classic) else ""
            classic[i] = word, _compound_tag(word, tag, before, after)
    return classic


@lru_cache(maxsize=1 << 16)
def _classic_tag(word: str, tag: str) -> str:
    if word in _BY_WORD:
        return _BY_WORD[word]
    key = key_of(word)
    if key == QUOTE:
        return "``" if tag == "``" else "''"
    for classic, pattern in _BY_PATTERN.items():
        if pattern.fullmatch(key) and (classic, tag) != ("CD", "LS"):
            return classic
    return _RENAMED.get(tag, tag)


def _compound_tag(word: str, tag: str, before: str, after: str) -> str:
    """A compound that modifies a noun is an adjective, whatever its last part is."""
    if tag in ("NNP", "NNPS") and word.rpartition("-")[2][0].isupper():
        return tag
    if word[0].isdigit() and tag in ("CD", "NNP"):  # 30-year-old
        return "JJ"
    if tag in ("VBG", "VBN") and not before.startswith("VB"):
        return "JJ"
    if tag in ("NN", "NNP", "JJR", "JJS") and after.startswith(("NN", "JJ")):
        return "JJ"
    return tag
