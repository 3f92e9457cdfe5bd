"""Words and marks with a part to play in finding sentences, whatever the corpus.

No corpus shows every abbreviation, and few show lists, so these are listed. The words
are English. In another language they seldom match, and what the corpus shows counts first.
"""

from enum import IntEnum

import regex


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations that lead on to the next word, and so never end a sentence.
LINKS = _words("cf dr e.g i.e mr mrs prof v viz vs")
TITLES = _words("""adm brig capt cdr cmdr col cpl det fr gen gov hon insp lt maj messrs mlle mme ms
    msgr mt pres pvt rep reps rev rt sen sens sgt supt""")
# Others, in any case, and those that count only with a capital.
SHORT_FORMS = LINKS | _words("""al approx assn ave ch co corp dept eds eq eqn eqs esp est etc
    excl ibid inc incl jr ltd misc pp sr st univ vol vols""")
CAPITALISED_FORMS = TITLES | _words("""jan feb apr aug sep sept oct nov dec fig figs ft bros esq
    ariz calif colo conn fla mich minn neb nev okla tenn wis wyo""")


class Role(IntEnum):
    NONE = 0
    LABEL = 1  # an abbreviation before a number: "No. 5"
    UNIT = 2  # an abbreviation between a number and lower case: "3 in. wide"
    ET_CETERA = 3  # no name follows it in the same sentence
    EXCLAMATION = 4
    PRONOUN = 5  # its capital makes it no name: '"Why?" Nobody answered.'
    BULLET = 6  # the first token of "-", "2." or "(b)"
    HEADING = 7  # "##"


_WORDS_BY_ROLE = {
    Role.LABEL: """art arts ca chap ed ex fig figs jul jun mar no nos op para pg pt ref refs sec
        sect tab tel""",
    Role.UNIT: """cc cm ft gal gm hr hrs in kg km lb lbs mg mi min mins ml mm ms oz qt sq tbsp tsp
        yd""",
    Role.PRONOUN: """he she we you they me him her us them nobody none somebody someone everybody
        everyone""",
    Role.ET_CETERA: "etc.",
    Role.EXCLAMATION: "!",
}
ROLES = {word: role for role, words in _WORDS_BY_ROLE.items() for word in words.split()}
ROLES |= {f"{word}.": Role.UNIT for word in _WORDS_BY_ROLE[Role.UNIT].split()}

_NUMBERING = r"\d{1,2}(?:\.\d{1,2}){0,2}|[a-hA-H]|[ivx]{1,4}|[IVX]{1,4}"
MARKER = regex.compile(rf"(?P<heading>#{{1,6}})|[-*+•‣◦▪●|]|\(?(?:{_NUMBERING})[.)]")
# What may trail the last stop of a sentence: a footnote's mark.
TRAILER = regex.compile(
    r"""(?r)(?<=[.?!]["'”’)]{0,2})(?:\[\w{1,3}\]|[¹²³⁰⁴-⁹†‡]){1,8}["'”’)]{0,2}$"""
)
