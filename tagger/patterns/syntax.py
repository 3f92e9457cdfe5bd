"""From the text of a pattern to its expression, or to a message that points to the mistake."""

import unicodedata
from collections.abc import Mapping
from functools import cache

import regex
from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args
from lark.exceptions import VisitError

from tagger.patterns.automaton import Choice, Concatenation, Expression, Repeat, count_states
from tagger.patterns.conditions import (
    ATTRIBUTES,
    BARE_TAG,
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Not,
)
from tagger.system.errors import TaggerError

MOST_STATES = 200

_GRAMMAR = r"""
?choice: chain ("|" chain)*
?chain: repeat+
?repeat: part QUANTIFIER?
?part: "(" choice ")" | "[" any_of "]" | "[" "]" -> all_of | VALUE [FLAGS] -> word | NAME -> name

?any_of: all_of ("|" all_of)*
?all_of: test ("&" test)*
?test: "(" any_of ")" | "!" test -> negation | ATTRIBUTE OPERATOR VALUE [FLAGS] -> comparison

QUANTIFIER: /[?*+]|\{\s*(\d{1,9}\s*(,\s*\d{0,9})?|,\s*\d{1,9})\s*\}/
VALUE.2: /"([^"\\]|\\.)*"|'([^'\\]|\\.)+'/
NAME: /\$\(|[^\s\[\](){}|?*+&!=%"]+/
ATTRIBUTE: /\w+/
OPERATOR: "=" | "!="
FLAGS: /%\w*/
%ignore /\s+/
"""
# What to ask for, by a terminal that the parser would have taken. The first that fits is used.
_EXPECTED = {
    "OPERATOR": "= or !=",
    "ATTRIBUTE": 'a comparison, such as lemma="run"',
    "RSQB": "] or &",
    "RPAR": "a tag, [...], a repeat such as + or {1,3}, or )",
    "QUANTIFIER": "a tag, [...], or a repeat such as + or {1,3}",
    "NAME": "a tag, or [...]",
    "VALUE": "a value in straight quotes; in a shell, put the whole pattern in 'single quotes'",
}
_QUANTIFIERS = {"?": "{0,1}", "*": "{0,}", "+": "{1,}"}


class PatternError(TaggerError):
    @classmethod
    def at(cls, pattern: str, position: int, problem: str) -> "PatternError":
        rest = pattern[position:]
        rest = rest if len(rest) <= 30 else f"{rest[:27]}..."
        place = f"character {position + 1} ({rest!r})" if rest else "its end"
        return cls(f"in the pattern, at {place}: {problem}")


def parse(pattern: str, named: Mapping[str, str]) -> tuple[Expression, list[Comparison]]:
    """The expression and every comparison in it. `named` has patterns that a name stands for."""
    builder = _Builder(pattern, named)
    try:
        expression = builder.transform(_parser().parse(pattern))
    except UnexpectedCharacters as error:
        raise _unexpected(pattern, error.pos_in_stream or 0, error.allowed) from None
    except UnexpectedToken as error:
        position = len(pattern) if error.token.type == "$END" else error.pos_in_stream
        raise _unexpected(pattern, position or 0, error.accepts or error.expected) from None
    except VisitError as error:  # Lark wraps what the builder raises.
        raise error.orig_exc from None
    if (states := count_states(expression)) > MOST_STATES:
        raise PatternError(
            f"with its repeats written out the pattern has {states:,} words, past the limit of "
            f'{MOST_STATES}; use * or +, and for a list of words "this|that"'
        )
    return expression, builder.comparisons


def _unexpected(pattern: str, position: int, terminals: set[str]) -> PatternError:
    if pattern.startswith('"', position) and "VALUE" in terminals:
        return PatternError.at(pattern, position, "this quote is not closed")
    if pattern.startswith(")", position) and "$END" in terminals:
        return PatternError.at(pattern, position, "this bracket closes nothing")
    expected = next((_EXPECTED[name] for name in _EXPECTED if name in terminals), "the end")
    return PatternError.at(pattern, position, f"expected {expected}")


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="choice", parser="lalr")


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    """Has a method for each rule of the grammar."""

    def __init__(self, pattern: str, named: Mapping[str, str]) -> None:
        super().__init__()
        self._pattern, self._named = pattern, named
        self.comparisons: list[Comparison] = []

    def choice(self, *options: Expression) -> Expression:
        return Choice(options)

    def chain(self, *parts: Expression) -> Expression:
        return Concatenation(parts)

    def repeat(self, part: Expression, quantifier: Token) -> Expression:
        bounds = _QUANTIFIERS.get(quantifier, quantifier).strip("{}").split(",")
        least = int(bounds[0].strip() or 0)
        most = int(bounds[-1]) if bounds[-1].strip() else None
        if most is not None and most < max(least, 1):
            raise self._mistake(quantifier, "in {m,n}, n must be at least m and at least 1")
        return Repeat(part, least, most)

    def any_of(self, *conditions: Condition) -> Condition:
        return AnyOf(conditions)

    def all_of(self, *conditions: Condition) -> Condition:
        return AllOf(conditions)

    def negation(self, condition: Condition) -> Condition:
        return Not(condition)

    def comparison(
        self, name: Token, operator: str, value: Token, flags: Token | None
    ) -> Condition:
        attribute = "tag" if name == "pos" else str(name)  # as CWB calls it
        if attribute not in ATTRIBUTES:
            raise self._mistake(name, f"no attribute {name}; choose from {', '.join(ATTRIBUTES)}")
        comparison = self._compare(attribute, value, flags)
        return comparison if operator == "=" else Not(comparison)

    def word(self, value: Token, flags: Token | None) -> Condition:
        return self._compare("word", value, flags)

    def name(self, name: Token) -> Expression:
        position = name.start_pos or 0
        if name in self._named:
            expression, comparisons = parse(self._named[name], {})
            self.comparisons += [
                c._replace(position=position, within=str(name)) for c in comparisons
            ]
            return expression
        literal = regex.compile(regex.escape(str(name)))
        self.comparisons.append(Comparison(BARE_TAG, str(name), literal, position))
        return self.comparisons[-1]

    def _compare(self, attribute: str, quoted: Token, flags: Token | None) -> Comparison:
        if flags is not None and flags != "%c":
            raise self._mistake(flags, "the only flag is %c, which ignores case")
        value = unicodedata.normalize("NFC", quoted[1:-1]).replace("’", "'")
        try:
            expression = regex.compile(value, regex.IGNORECASE if flags else 0)
        except regex.error as error:
            problem = f"a value is a regular expression ({error}); write \\? for ?, and so on"
            raise self._mistake(quoted, problem) from None
        self.comparisons.append(Comparison(attribute, value, expression, quoted.start_pos or 0))
        return self.comparisons[-1]

    def _mistake(self, token: Token, problem: str) -> PatternError:
        return PatternError.at(self._pattern, token.start_pos or 0, problem)
