"""The first, language-neutral cut of a chunk: a run of text with no whitespace in it.

Every repeat that can fail is bounded or possessive, so that matching takes linear time.
"""

import regex

from tagger.text.keys import INVISIBLE

INNER_SPACE = "\u202f"  # how any whitespace inside a word is read, as in "25 000"
# Punctuation that touches a word and is never part of it, but for the stop of an abbreviation
OPENING_MARKS, CLOSING_MARKS = '("“„«»¿¡', '.,;:?!)"”“»«'
CONSONANTS = "bcdfghjklmnpqrstvwxz"  # A short word of these alone is an abbreviation: "Mfg."

_LETTER = r"[\p{L}\p{N}\p{M}\u200c\u200d]"
_RAISED = "[¹²³⁰⁴-⁹]"  # after a stop, the mark of a footnote
_UNSPACED = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"  # no word spaces
)
_ATTACHED = rf"[\p{{M}}\p{{Emoji_Modifier}}\u1160-\u11ff\U000e0020-\U000e007f{INVISIBLE}]"
# What a reader sees as one character: a letter with its accents, a flag, an emoji sequence.
_CHARACTER = rf"(?:\p{{RI}}\p{{RI}}|.)(?:{_ATTACHED}|\u200d\p{{Extended_Pictographic}}?)*+"

# In a script without spaces, a word is part of an address only as a whole step of its path.
_IN_URL = (
    rf"""(?: [^<>"()\[\]\u3000-\u303f\uff00-\uffef{_UNSPACED}] | (?<=[/=]) [{_UNSPACED}]++ )"""
)
_W = rf"[^\W{_UNSPACED}]"
_URL = rf"""
    (?i: [a-z]{{2,8}}:// | www\. | mailto: )
    (?: [.,;:!?'*]{{0,8}}+ (?: {_IN_URL} | \( {_IN_URL}{{0,80}}+ \) ) (?<![.,;:!?'*]) )++
  | [a-zA-Z0-9][a-zA-Z0-9.-]{{0,60}} \. [a-z]{{2,3}} / (?: [.?]?+ (?: {_W} | [/=&%\#~+-] ) )*+
"""
_HOST_PART = rf"{_W} (?: {_W} | - )*+"
_EMAIL = rf"[a-zA-Z0-9] (?: {_W} | [.+'-] ){{0,63}}+ @ {_HOST_PART} (?: \. {_HOST_PART} )*+"
_PATH = r"""
    (?<![^("'`]) (?: [A-Z]:\\ | ~/ | \.{1,2}/ | / (?= [\w.-]{1,40}+ / \w ) )
    (?: \.?+ [\w/\\-] )++
"""
ADDRESS = f"{_URL} | {_EMAIL} | {_PATH}"
HANDLE = r"""  # a mention or a hashtag
    [@\#] (?= [\d_]{0,20}+ \p{L} ) \w++ (?: [-@] \w++ | \. \p{Ll} \w*+ )*+
"""

PIECE = regex.compile(
    rf"""
    (?P<address> {ADDRESS} )
  | (?P<handle> {HANDLE} (?: '\p{{L}}++ )? )
  | (?P<number> [-+]? \d (?: \.\d{{1,20}}+ )? [eE][-+] \d{{1,3}}+ (?!{_LETTER}) )
  | (?P<emoticon> (?: [:;=] [-']? (?: \)+ | \(+ | [DPp] ) | \^_*+\^ | <3 ) (?!{_LETTER}) )
  | (?P<word>  # a symbol before it, runs of letters or digits with joiners, and a symbol after
        (?: (?<!{_LETTER}) (?: [\p{{Sc}}\#@'+-] | (?<![^(\p{{Sc}}]) \. )
            (?! {ADDRESS} ) )?
        {_LETTER}++ (?: (?: [-/'`&.,:@+_·׳״{INNER_SPACE}] | \.- ) (?! https?:// | {_RAISED} )
            {_LETTER}++ )*+
        (?: [%/] | \.(?!\.) | '(?!') | \+\+?+(?!\+) | \# )?
    )
  | [.!?]++ | '' | `` | [-=*_~+]{{2,}}+ | <++ | >++ | \#++ | \$++ | ,++
  | {_CHARACTER}
    """,
    regex.VERBOSE | regex.DOTALL,
)
CHARACTER = regex.compile(_CHARACTER, regex.DOTALL)
UNSPACED = regex.compile(f"[{_UNSPACED}]")
STOP = regex.compile(r"\p{Sentence_Terminal}+")
DOTTED = regex.compile(r"(?:\p{L}\.){2,}|(?:\p{Lu}\p{Ll}?\.){2,}")  # e.g., Ph.D.
DIGIT = regex.compile(r"\d")
