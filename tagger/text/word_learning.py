"""Count how a corpus splits its words. Each function gives one field of `Conventions`.

All of them work on keys. Each decision is a vote, so that a slip in the corpus sets no rule.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate, pairwise

import regex

from tagger.text.conventions import FIXED_SPACES, LONGEST_ENTRY
from tagger.text.corpus_view import CorpusView
from tagger.text.keys import fold_case
from tagger.text.lists import WordLists
from tagger.text.patterns import DIGIT, PIECE
from tagger.text.sentences import WrittenSentence
from tagger.text.split_points import split_points
from tagger.text.tails import ACUTE
from tagger.text.words import first_letter

Pairs = Counter[tuple[str, str]]  # neighbouring tokens
Chunks = Counter[tuple[str, tuple[str, ...]]]  # text with no space in it, and its tokens

_MOST_ENTRIES = 5_000  # in any one table
_MOST_CLITICS = 100
_FEWEST_CLITICS = 6  # different ones, for leaning to be a habit of the language
_ENCLITIC = regex.compile(r"\p{L}?'\p{L}{1,6}|-\p{L}{1,6}(?:-\p{L}{1,6})?")
_PROCLITIC = regex.compile(r"\p{L}'|\p{L}{2,7}(?<!s)'")  # but not "boys'"
_SHORT_FORM = regex.compile(r"[\p{L}\p{M}.']{0,10}[\p{L}\p{M}]\.|\d{1,4}\.")
_WITH_APOSTROPHE = regex.compile(r"(?=.*\p{L})[\p{L}'-]{2,20}")
_COMPOUND = regex.compile(r"\p{L}{1,19}-\p{L}{1,20}")
_DIGIT_GROUPS = regex.compile(r"\d{1,3}(?: \d{3})+")
_CURRENCY = regex.compile(r"[\p{Sc}#]")
# Corpora show these inside a token when they are part of the word, and apart when they are
# punctuation. So only particular words can be learnt, and no general rule.
_QUOTE_OR_DASH = {"'A", "A'", "9'", "-A"}


def clitics(
    counts: Counter[str], pairs: Pairs, chunks: Chunks, listed: Iterable[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Tokens such as "n't" and "l'" that lean on a word more often than they are part of one."""
    leaning: Counter[str] = Counter()
    for (left, right), count in pairs.items():
        if (
            ("'" in right or right[:1] == "-")
            and left[-1:].isalnum()
            and _ENCLITIC.fullmatch(right)
        ):
            leaning[fold_case(right)] += count
        if left[-1:] == "'" and right[:1].isalnum() and _PROCLITIC.fullmatch(left):
            leaning[fold_case(left)] += count
    alone: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for key, count in counts.items():
        if "'" in key or "-" in key:
            alone[folded := fold_case(key)] += count
            for size in range(2, min(len(key), 15)):
                inside[folded[-size:]] += count
                if folded[size - 1] == "'":
                    inside[folded[:size]] += count
    touching: Counter[str] = Counter()
    for (_, tokens), count in chunks.items():
        for left, right in pairwise(tokens):
            if left[-1:].isalpha():
                touching[fold_case(right)] += count
            if right[:1].isalpha():
                touching[fold_case(left)] += count
    # "o'clock" follows a word too, but unlike "n't" it is rare, and never touches that word.
    common = counts.total() / 3000
    # Where many words lean by a hyphen, as French pronouns do, one sight of another is enough.
    is_habit = sum(key[0] == "-" and key in touching for key in leaning) >= _FEWEST_CLITICS
    found = [
        key
        for key, count in leaning.most_common()
        if count > inside[key]
        and count >= 0.8 * alone[key]
        and (key[0] == "'" or count > common or touching[key] > 1 or (is_habit and touching[key]))
    ]
    found = sorted({*found[:_MOST_CLITICS], *listed}, key=lambda key: (-len(key), key))
    return tuple(k for k in found if k[-1] != "'"), tuple(k for k in found if k[-1] == "'")


def elision_before(counts: Counter[str], pairs: Pairs) -> str:
    """The letters that follow an elided word, if the corpus splits nearly every elision."""
    elided = {pair: n for pair, n in pairs.items() if pair[0][-1:] == "'" and pair[1].isalpha()}
    elided = {pair: n for pair, n in elided.items() if _PROCLITIC.fullmatch(pair[0])}
    whole = sum(n for key, n in counts.items() if "'" in key[1:-1])
    if (
        len({fold_case(left) for left, _ in elided}) < _FEWEST_CLITICS
        or sum(elided.values()) < 5 * whole
    ):
        return ""
    letters = Counter(first_letter(right) for _, right in elided)
    return "".join(sorted(c for c, n in letters.items() if 50 * n >= len(elided)))[:LONGEST_ENTRY]


def unsplit(counts: Counter[str], pairs: Pairs, split: Callable[[str], list[str]]) -> set[str]:
    """Words with an apostrophe that `split` cuts, though the corpus keeps them whole: "po'"."""
    found = set()
    for key, count in counts.items():
        if "'" in key and count > 1 and _WITH_APOSTROPHE.fullmatch(key):
            parts = split(key)
            if len(parts) > 1 and count > min(pairs[pair] for pair in pairwise(parts)):
                found.add(fold_case(key))
    return found


def compounds(
    known: Collection[str], gold: CorpusView, split: Callable[[str], list[str]]
) -> set[str]:
    """The known words that `split` cuts at a hyphen, if the corpus mostly keeps such words whole.

    A corpus may split any two names, and yet keep one as common as "Нью-Йорк".
    """
    found = {fold_case(key) for key in known if _COMPOUND.fullmatch(key)}
    pairs = {(fold_case(left), right) for left, right in gold.pairs if right == "-"}
    pairs |= {(left, fold_case(right)) for left, right in gold.pairs if left == "-"}
    halves = (key.partition("-") for key in found)
    apart = {"".join(each) for each in halves if each[:2] in pairs and each[1:] in pairs}
    if 2 * len(apart) >= len(found & gold.tags_of.keys()):
        return set()
    found -= apart
    return {fold_case(key) for key in known if fold_case(key) in found and "-" in split(key)}


def digit_spaces(counts: Counter[str], pairs: Pairs) -> str:
    """A no-break space always joins groups of digits, and a plain one if the corpus has it so."""
    joined = sum(n for key, n in counts.items() if _DIGIT_GROUPS.fullmatch(key))
    apart = sum(
        n
        for pair, n in pairs.items()
        if pair[1][:1].isdigit() and _DIGIT_GROUPS.fullmatch(" ".join(pair))
    )
    return FIXED_SPACES + (" " if joined > apart else "")


def respellings(counts: Counter[str], listed: Iterable[str]) -> dict[str, str]:
    """An acute that makes no letter marks stress, unless it is part of the corpus's spelling."""
    table = {entry[0]: entry[2:] for entry in sorted(listed)}
    is_spelling = 100 * sum(n for key, n in counts.items() if ACUTE in key) > counts.total()
    return table if is_spelling else table | {ACUTE: ""}


def abbreviations(counts: Counter[str], pairs: Pairs, lists: WordLists) -> tuple[str, ...]:
    """Words that keep their stop about as often as they are followed by one, or more."""
    kept: Counter[str] = Counter()
    for key, count in counts.items():
        if key[-1:] == "." and _SHORT_FORM.fullmatch(key):
            kept[DIGIT.sub("0", key)] += count
    apart: Counter[str] = Counter()
    for (left, right), count in pairs.items():
        if right == ".":
            apart[DIGIT.sub("0", left) + "."] += count
    listed = lists.links | lists.abbreviations
    # A common word may never have ended a sentence in the corpus, and yet will in other text.
    found = [
        key
        for key, count in kept.most_common()
        if 2 * count > apart[key] and (5 * count > counts[key[:-1]] or key[:-1] in listed)
    ]
    return tuple(sorted(found[:_MOST_ENTRIES]))


def splits_final_stop(sentences: Iterable[Sequence[str]], abbreviations: Iterable[str]) -> bool:
    known = set(abbreviations)
    votes = 0
    for keys in sentences:
        if len(keys) > 1:
            last = keys[-2] if keys[-1] == "." else keys[-1]
            votes += (last + "." in known) - (last in known)
    return votes > 0


def written_chunks(sentences: Iterable[tuple[Sequence[str], WrittenSentence]]) -> Chunks:
    chunks: Chunks = Counter()
    for keys, written in sentences:
        first, spans = 0, written.spans
        for i, (_, end) in enumerate(spans):
            if i + 1 < len(spans) and spans[i + 1][0] <= end:
                continue
            tokens = tuple(keys[first : i + 1])
            if len(set(spans[first : i + 1])) == len(tokens):  # no contraction
                chunks["".join(tokens), tokens] += 1
            first = i + 1
    return chunks


def guessed_chunks(
    sentences: Sequence[Sequence[str]], pairs: Pairs, fused: Iterable[str]
) -> Chunks:
    """With no running text, assume that hyphens, slashes and the like touched their neighbours."""
    groups: Counter[tuple[str, ...]] = Counter()
    for keys in sentences:
        for i, key in enumerate(keys):
            if key.isalpha() or key in ",.":
                continue
            before, after = keys[i - 1] if i else "", keys[i + 1] if i + 1 < len(keys) else ""
            if key in "-/" and before[-1:].isalnum() and after[:1].isalnum():
                groups[before, key, after] += 1
            elif after[:1].isdigit() and _CURRENCY.fullmatch(key):
                groups[key, after] += 1
            elif (key == "%" and before[-1:].isdigit()) or (key == "'" and before.isalpha()):
                groups[before, key] += 1
            else:
                groups[(key,)] += 1
    for word in sorted(fused) if sentences else ():
        left, _, right = word.partition("+")
        if pairs[left, right]:
            groups[left, right] += pairs[left, right]
    return Counter({("".join(group), group): count for group, count in groups.items()})


def split_rules(chunks: Chunks) -> dict[str, bool]:
    """The contexts in which the corpus overrules the default, or a more general context."""
    examples = []
    for (text, tokens), count in chunks.items():
        if text.isalpha():
            continue
        cuts = set(accumulate(map(len, tokens), initial=0))
        for match in PIECE.finditer(text):
            for point in split_points(match[0]) if match.lastgroup == "word" else ():
                # The hyphen of a clitic such as "-il" is cut on one side only, and so is not split.
                edges = {match.start() + point.start, match.start() + point.end}
                is_split = edges <= cuts
                # Many different words say more than one word many times.
                examples.append((point, math.sqrt(count) * (1 if is_split else -1)))

    table: dict[str, bool] = {}
    # Each context is learnt only from the split points that the ones before it leave open, so that
    # "post-war" is put down to "post-" and says nothing about "-war".
    for kind in ("general", "ending", "case", "shape", "left", "right"):
        votes: defaultdict[tuple[str, bool], float] = defaultdict(float)
        voters: defaultdict[str, float] = defaultdict(float)
        for point, vote in examples:
            context = getattr(point.contexts, kind)
            overriding = point.contexts[: 4 if kind == "case" else 3]
            if (
                context
                and context not in _QUOTE_OR_DASH
                and not any(each in table for each in overriding)
            ):
                votes[context, point.is_split(table)] += vote
                voters[context] += abs(vote)
        # A general rule takes several examples, unless the corpus is too small to have them.
        margin = {"general": min(4.0, len(examples) / 200), "ending": 20, "case": 3}.get(kind, 1.5)
        # An ending is kept if it is telling, even where it agrees with the general rule. Russian
        # keeps nearly every hyphen after "о", which would otherwise hide that it splits the rest.
        found = [
            (context, vote > 0)
            for (context, so_far), vote in sorted(votes.items(), key=lambda item: -abs(item[1]))
            if abs(vote) > margin
            and (abs(vote) > 0.6 * voters[context] if kind == "ending" else (vote > 0) != so_far)
        ]
        table.update(found[:_MOST_ENTRIES])
    return table


def _letter_splits(chunks: Chunks) -> Counter[tuple[str, tuple[str, ...]]]:
    """Runs of letters that are more than one token, folded."""
    splits: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for (text, tokens), count in chunks.items():
        letters = tuple(fold_case(token) for token in tokens if token.isalpha())
        word = "".join(letters)
        is_one_run = word in fold_case(text) and word.isalpha()
        if len(letters) > 1 and is_one_run and max(map(len, (word, *letters))) <= LONGEST_ENTRY:
            splits[word, letters] += count
    return splits


def fused(chunks: Chunks, counts: Counter[str]) -> dict[str, tuple[str, ...]]:
    """Words such as "cannot" that the corpus nearly always splits. A rare split may be a typo."""
    whole: Counter[str] = Counter()
    for key, count in counts.items():
        whole[fold_case(key)] += count
    table: dict[str, tuple[str, ...]] = {}
    for (word, parts), count in _letter_splits(chunks).most_common():
        if count > 2 + 3 * whole[word] and len(table) < _MOST_ENTRIES:
            table.setdefault(word, parts)
    return table
