"""Words and marks with a part to play in finding sentences."""

from enum import IntEnum

import regex

from tagger.text.conventions import Conventions


class Role(IntEnum):
    NONE = 0
    LABEL = 1  # an abbreviation before a number: "No. 5"
    UNIT = 2  # an abbreviation between a number and lower case: "3 in. wide"
    ET_CETERA = 3  # no name follows it in the same sentence
    EXCLAMATION = 4
    PRONOUN = 5  # its capital makes it no name: '"Why?" Nobody answered.'
    BEFORE_ORDINAL = 6  # "das 100. Spiel"
    STOP = 7  # one that a run of letters may own: "d. h."
    DASH = 8  # it may open speech, or lead on to the speaker
    # Those from here on may open an item; see layout.py.
    BULLET = 9  # the first token of "-", "2." or "(b)"
    DASH_OR_BULLET = 10  # a lone "-"
    HEADING = 11  # "##"


_LATER_ROLES = {".": Role.STOP} | dict.fromkeys(["-", "--", "–"], Role.DASH)


def roles_of(conventions: Conventions) -> dict[str, Role]:
    """By case-folded key."""
    lists = conventions.lists
    return (
        dict.fromkeys(lists.labels, Role.LABEL)
        | dict.fromkeys(lists.before_ordinals, Role.BEFORE_ORDINAL)
        | {unit + stop: Role.UNIT for unit in lists.units for stop in ("", ".")}
        | {f"{word}.": Role.ET_CETERA for word in lists.et_cetera}
        | dict.fromkeys(lists.pronouns, Role.PRONOUN)
        | {"!": Role.EXCLAMATION}
        | (_LATER_ROLES if conventions.has_later_rules else {})
    )


_NUMBERING = r"\d{1,2}(?:\.\d{1,2}){0,2}|[a-hA-H]|[ivx]{1,4}|[IVX]{1,4}"
MARKER = regex.compile(rf"(?P<heading>#{{1,6}})|[-*+•‣◦▪●|\uf0b7]|\(?(?:{_NUMBERING})[.)]")
# What may trail the last stop of a sentence: a footnote's mark.
TRAILER = regex.compile(
    r"""(?r)(?<=[.?!]["'”’)]{0,2})(?:\[\w{1,3}\]|[¹²³⁰⁴-⁹†‡]){1,8}["'”’)]{0,2}$"""
)
