"""From English-EWT's Penn tags to the classic ones of the Wall Street Journal.

EWT added tags for web text, tags the preposition "to" as IN, files most dashes under the comma,
is slower to call a capitalised word a name, and splits compounds at their hyphens, so a model of it
has hardly met one whole.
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

# EWT's tags for pieces of words. No classic tag fits, so `pos_tag` has the model choose again.
FRAGMENTS = frozenset({"AFX", "GW", "XX"})

_RENAMED = {"ADD": "NN", "HYPH": "SYM", "NFP": "SYM", "-LRB-": "(", "-RRB-": ")", ",": ":"}
# Brackets that arrive in the Treebank's own spelling get its own tags.
_BY_WORD = {f"-{side}{shape}B-": f"-{side}RB-" for side in "LR" for shape in "RSC"}
_BY_WORD |= {"“": "``", "”": "''"}
# Words that the classic guidelines give one tag wherever they stand.
_BY_PATTERN = {
    "TO": r"[tT][oO]",
    "CD": r"\d+(?:[.,:/]\d+)*|(?i:(?:twen|thir|for|fif|six|seven|eigh|nine)ty-"
    r"(?:one|two|three|four|five|six|seven|eight|nine))",
    "(": r"[(\[{]",
    ")": r"[)\]}]",
    "``": r"``?",
    "''": r"''",
    ",": r",",
    ":": r"[;:]|[-–]+|\.{3,}",
    "#": r"#",
    "$": r"[A-Z]{0,2}\p{Sc}",
    "SYM": r"/",
}
_ANY_PATTERN = regex.compile("|".join(f"({pattern})" for pattern in _BY_PATTERN.values()))
_COMPOUND = regex.compile(r"\w[\w.,/']*(-[\w.']+)*-\p{L}[\w.']*")
# EWT keeps these prefixes attached, so the model tags such words well by itself.
_PREFIXED = regex.compile(r"(?i)(anti|co|de|e|ex|mid|mis|non|out|over|post|pre|pro|re|un|under)-")
# After one of these tags, or at the start, a capital is no sign of a name.
_BEFORE_A_FIRST_WORD = frozenset({"", "``", "(", "-LRB-", ":", ".", "LS"})


def to_classic(sentence: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The same words with classic tags. No tag of the sentence may be one of FRAGMENTS.

    Most words are converted by themselves. Compounds and possible names wait for a second pass,
    since their neighbours decide.
    """
    classic, undecided, is_headline = sentence.copy(), [], True
    for i, (word, tag) in enumerate(sentence):
        if len(word) > 3 and word.islower():
            is_headline = False  # A headline has capitals on all its longer words.
            if word.isalpha() and tag not in _RENAMED:
                continue  # Most words are like this, and keep their tags.
        if pair := _in_any_context(word, tag):
            classic[i] = pair
        else:
            undecided.append(i)
    for i in undecided:
        word, tag = sentence[i][0], _classic_tag(*sentence[i])
        before = classic[i - 1][1] if i else ""
        after = sentence[i + 1][1] if i + 1 < len(sentence) else ""
        if _is_compound(word):
            tag = _compound_tag(word, tag, before, after)
        elif before not in _BEFORE_A_FIRST_WORD and not is_headline:
            tag = _name_tag(tag, after)
        classic[i] = word, tag
    return classic


@lru_cache(maxsize=1 << 16)
def _in_any_context(word: str, tag: str) -> tuple[str, str] | None:
    """The word with its classic tag, or None if that depends on its neighbours."""
    tag = _classic_tag(word, tag)
    may_be_name = tag in ("NN", "NNS", "JJ") and word.istitle() and word.isalpha()
    return None if may_be_name or _is_compound(word) else (word, tag)


def _is_compound(word: str) -> bool:
    return "-" in word and bool(_COMPOUND.fullmatch(word)) and not _PREFIXED.match(word)


def _classic_tag(word: str, tag: str) -> str:
    if word.isalpha() and len(word) > 2:  # No rule below is for such a word.
        return _RENAMED.get(tag, tag)
    if word in _BY_WORD:
        return _BY_WORD[word]
    key = key_of(word)
    if key == QUOTE:
        return "``" if tag == "``" else "''"
    if match := _ANY_PATTERN.fullmatch(key):
        classic = list(_BY_PATTERN)[(match.lastindex or 1) - 1]
        if (classic, tag) != ("CD", "LS"):  # The number of a list item stays LS.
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


def _name_tag(tag: str, after: str) -> str:
    """Within a sentence a capitalised noun is a name, as is an adjective that is part of one."""
    if tag == "JJ":
        return "NNP" if after in ("NNP", "NNPS") else tag
    return "NNP" if tag == "NN" else "NNPS"
