"""What the Penn Treebank's, Brown's and the universal tags stand for, by broad word class."""

import re

WORD_CLASSES: dict[str, dict[str, str]] = {
    "noun": {
        "NOUN": "noun",
        "NN": "noun, singular or mass",
        "NNS": "noun, plural",
    },
    "name": {
        "PROPN": "proper noun",
        "NNP": "proper noun, singular",
        "NNPS": "proper noun, plural",
    },
    "verb": {
        "VERB": "verb",
        "VB": "verb, base form",
        "VBD": "verb, past tense",
        "VBG": "verb, gerund or present participle",
        "VBN": "verb, past participle",
        "VBP": "verb, present tense, not third person singular",
        "VBZ": "verb, present tense, third person singular",
    },
    "auxiliary": {
        "AUX": "auxiliary verb",
        "MD": "modal verb",
    },
    "adjective": {
        "ADJ": "adjective",
        "JJ": "adjective",
        "JJR": "adjective, comparative",
        "JJS": "adjective, superlative",
    },
    "adverb": {
        "ADV": "adverb",
        "RB": "adverb",
        "RBR": "adverb, comparative",
        "RBS": "adverb, superlative",
        "WRB": "wh-adverb",
    },
    "pronoun": {
        "PRON": "pronoun",
        "EX": "existential “there”",
        "PRP": "personal pronoun",
        "PRP$": "possessive pronoun",
        "WP": "wh-pronoun",
        "WP$": "possessive wh-pronoun",
    },
    "determiner": {
        "DET": "determiner",
        "NUM": "numeral",
        "CD": "cardinal number",
        "DT": "determiner",
        "PDT": "predeterminer",
        "WDT": "wh-determiner",
    },
    "connective": {
        "ADP": "preposition or postposition",
        "CCONJ": "coordinating conjunction",
        "CONJ": "conjunction",
        "PART": "particle",
        "PRT": "particle",
        "SCONJ": "subordinating conjunction",
        "CC": "coordinating conjunction",
        "IN": "preposition or subordinating conjunction",
        "POS": "possessive ending",
        "RP": "particle",
        "TO": "“to”",
    },
    "other": {
        "INTJ": "interjection",
        "PUNCT": "punctuation",
        "SYM": "symbol",
        "X": "other",
        "ADD": "e-mail or web address",
        "AFX": "affix written apart",
        "FW": "foreign word",
        "GW": "piece of a word that was split by mistake",
        "HYPH": "hyphen",
        "LS": "list item marker",
        "NFP": "decorative punctuation or emoticon",
        "UH": "interjection",
        "XX": "unintelligible",
        "#": "pound sign",
        "$": "currency sign",
        ".": "full stop or other punctuation",
        ",": "comma or similar separator",
        ":": "colon, dash or ellipsis",
        "``": "opening quotation mark",
        "''": "closing quotation mark",
        "(": "opening bracket",
        ")": "closing bracket",
        "-LRB-": "opening bracket",
        "-RRB-": "closing bracket",
    },
}

# Those of Brown's base tags that the Penn Treebank lacks.
_BROWN: dict[str, dict[str, str]] = {
    "noun": {
        "NR": "noun of time or direction, used like an adverb",
        "NRS": "noun of time or direction, plural",
    },
    "name": {
        "NP": "proper noun, singular",
        "NPS": "proper noun, plural",
    },
    "auxiliary": {
        "BE": "“be”",
        "BED": "“were”",
        "BEDZ": "“was”",
        "BEG": "“being”",
        "BEM": "“am”",
        "BEN": "“been”",
        "BER": "“are”",
        "BEZ": "“is”",
        "DO": "“do”",
        "DOD": "“did”",
        "DOZ": "“does”",
        "HV": "“have”",
        "HVD": "“had”, past tense",
        "HVG": "“having”",
        "HVN": "“had”, past participle",
        "HVZ": "“has”",
    },
    "adjective": {
        "JJT": "adjective, superlative",
        "OD": "ordinal number",
    },
    "adverb": {
        "*": "“not”",
        "QL": "word of degree, such as “very”",
        "QLP": "word of degree that follows, such as “enough”",
        "RBT": "adverb, superlative",
        "RN": "adverb used like a noun",
        "WQL": "wh-word of degree",
    },
    "pronoun": {
        "PN": "indefinite pronoun",
        "PP$": "possessive before a noun",
        "PP$$": "possessive that stands alone",
        "PPL": "reflexive pronoun, singular",
        "PPLS": "reflexive pronoun, plural",
        "PPO": "personal pronoun, object",
        "PPS": "personal pronoun, subject, third person singular",
        "PPSS": "personal pronoun, subject, not third person singular",
        "WPO": "wh-pronoun, object",
        "WPS": "wh-pronoun, subject",
    },
    "determiner": {
        "ABL": "word of degree before an article, such as “quite”",
        "ABN": "quantifier before an article, such as “all”",
        "ABX": "“both”",
        "AP": "determiner after an article, such as “many”",
        "AT": "article",
        "DTI": "determiner of either number, such as “some”",
        "DTS": "determiner, plural",
        "DTX": "“either” or “neither”",
    },
    "connective": {
        "CS": "subordinating conjunction",
    },
    "other": {
        "--": "dash",
        "'": "single quotation mark",
        "NIL": "left untagged",
    },
}
_BROWN_ENDINGS = {
    "-TL": "in a title",
    "-HL": "in a headline",
    "-NC": "cited as a word",
    "$": "possessive",
    "*": "negated",
}
_LONGEST = 60  # bounds the recursion over a tag's parts
_SPAN_PREFIXES = {"B": "begins", "I": "continues", "E": "ends", "S": "is the whole of"}

_BASE_TAGS = {
    tag: (word_class, name)
    for tagset in (_BROWN, WORD_CLASSES)
    for word_class, tags in tagset.items()
    for tag, name in tags.items()
}


def meaning_of(tag: str) -> str | None:
    return _parse(tag)[1]


def word_class_of(tag: str) -> str | None:
    return _parse(tag)[0] or _parse(tag.upper())[0]


def _parse(tag: str) -> tuple[str | None, str | None]:
    """The word class and the name. Brown builds its hundreds of tags from the base tags."""
    if tag in _BASE_TAGS:
        return _BASE_TAGS[tag]
    if len(tag) > _LONGEST:
        return None, None
    if span := re.fullmatch("([BIES])-(.+)", tag):
        return None, f"{_SPAN_PREFIXES[span[1]]} a span of type {span[2]}"
    if tag.startswith("FW-"):
        name = meaning_of(tag.removeprefix("FW-"))
        return "other", f"foreign word: {name}" if name else None
    for ending, meaning in _BROWN_ENDINGS.items():
        if tag.endswith(ending):
            word_class, name = _parse(tag.removesuffix(ending))
            return word_class, name and f"{name}, {meaning}"
    first, plus, rest = tag.partition("+")
    if plus:
        (word_class, name), second = _parse(first), meaning_of(rest)
        return word_class, name and second and f"{name}, joined to {second}"
    return None, None
