"""Learn a corpus's multiword tokens, as Universal Dependencies has them.

Some spell their words out, as "don't" does. They are cut like any other text, and the kind of
junction says that the pieces belong together. For the others, see contractions.py.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise

import regex

from tagger.text.contractions import ENDING_AFTER, features_after, features_before
from tagger.text.corpus_view import CorpusView, Tag
from tagger.text.fitting import Example, fit_named
from tagger.text.keys import fold_case, is_raised, key_of

_CLITIC = regex.compile(r"(\p{L}*+['`-])?\p{L}[\p{L}\p{M}]*+")
_WORD = regex.compile(r"[\p{L}\p{M}'-]{1,20}")  # no numbers, and no `_` for a word left unsaid
_MOST_CONTRACTIONS = 5_000
_MOST_WEIGHTS = 10_000
_MOST_NEIGHBOURS = 8_000
_FEWEST_EXAMPLES = 5  # of each answer, for a classifier to be worth fitting
_ENOUGH_EXAMPLES = 100  # for it to need none from the silver text

Tags = tuple[Tag, ...]


def junction(left: str, right: str) -> str | None:
    """The kind of place where two keys touch: "A|A'A" in "don't". A is any letters, 9 a digit."""
    if right == "'":
        return f"{left[-1].lower()}|'"
    if not (clitic := _CLITIC.fullmatch(right)):
        return None
    last = "A" if left[-1].isalpha() else "9" if left[-1].isdigit() else left[-1]
    lead = (clitic[1] or "").replace("`", "'")
    letters = "A" if len(lead) > 1 else ""
    return f"{last}|{letters}{lead[-1:]}A"


def learn_junctions(gold: CorpusView) -> tuple[str, ...]:
    """The kinds of junction that are more often inside a multiword token than between two."""
    votes: Counter[str | None] = Counter()
    for keys, written in gold.shown:
        inside = {i for first, count in written.multiwords for i in range(first + 1, first + count)}
        for i, (left, right) in enumerate(pairwise(written.spans), 1):
            if left[1] == right[0] and keys[i - 1]:
                votes[junction(keys[i - 1], keys[i])] += 1 if i in inside else -1
    return tuple(sorted(kind for kind, vote in votes.items() if kind and vote > 0))


def learn_contractions(
    gold: CorpusView, silver: CorpusView, storable: Container[str], listed: Iterable[str]
) -> tuple[dict[str, tuple[str, ...]], dict[str, int]]:
    """Each contraction's words, and weights for the forms that are often one word instead."""
    expansions: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for key, words, _ in gold.multiwords():
        if key != "".join(words) and all(map(_WORD.fullmatch, [key, *words])):
            expansions[fold_case(key)][tuple(word.lower() for word in words)] += 1
    examples: defaultdict[str, list[Example]] = defaultdict(list)
    split_tags: defaultdict[str, Counter[Tags]] = defaultdict(Counter)
    for form, features, tags in _uses(gold, expansions) if expansions else ():
        examples[form].append((features, len(tags) > 1))
        split_tags[form][tags] += len(tags) > 1

    entries = (entry.partition("=") for entry in sorted(listed))
    contractions = {form: tuple(words.split("+")) for form, _, words in entries}
    doubtful, seldom_whole = [], {}
    for form in sorted(examples, key=lambda form: -len(examples[form]))[:_MOST_CONTRACTIONS]:
        split = sum(is_split for _, is_split in examples[form])
        whole = len(examples[form]) - split
        if min(split, whole) >= _FEWEST_EXAMPLES:
            doubtful.append(form)
            if whole < _ENOUGH_EXAMPLES:
                seldom_whole[form] = split_tags[form].most_common(1)[0][0]
        elif split <= whole:
            continue
        contractions[form] = expansions[form].most_common(1)[0][0]
    if not doubtful:
        return contractions, {}

    # Where silver text was cut wrongly, its tagger seldom gave the words their usual tags.
    more: defaultdict[str, list[Example]] = defaultdict(list)
    for form, features, tags in _uses(silver, seldom_whole, storable) if seldom_whole else ():
        more[form].append((features, tags == seldom_whole[form]))
    for form in doubtful:
        # If it has the form whole much less often than the corpus has, it would teach its errors.
        if 2 * _share_whole(more[form]) >= _share_whole(examples[form]):
            examples[form] += more[form]
        else:  # The next word's endings only mislead, with so few examples.
            examples[form] = [
                ([name for name in names if ENDING_AFTER not in name], is_split)
                for names, is_split in examples[form]
            ]

    # A neighbour tells most by its usual tag, so all words of one tag share a weight.
    classes = _classes({form: contractions[form] for form in doubtful}, gold, silver, storable)
    shared = [
        ([classes.get(name, name) for name in features], is_split)
        for form in doubtful
        for features, is_split in examples[form]
    ]
    weights = fit_named(shared, c=1.0, most=_MOST_WEIGHTS)
    weights |= {name: weights[tag] for name, tag in classes.items() if tag in weights}
    return contractions, dict.fromkeys(doubtful, 0) | weights  # A weight marks a form as doubtful.


def _share_whole(examples: Sequence[Example]) -> float:
    return sum(not is_split for _, is_split in examples) / max(len(examples), 1)


def _uses(
    source: CorpusView, forms: Container[str], storable: Container[str] | None = None
) -> Iterator[tuple[str, list[str], Tags]]:
    """Each token of these forms whose neighbours may be stored, with its features and tags."""
    is_form = cache(lambda token: fold_case(key_of(token)) in forms and not is_raised(token))
    for keys, tags, written in zip(source.sentences, source.tags, source.written, strict=True):
        text, spans = (written.text, written.spans) if written else ("", ())
        firsts = [i for i in range(len(spans)) if not i or spans[i] != spans[i - 1]]
        for first, stop in pairwise([*firsts, len(spans)]):
            if is_form(token := text[slice(*spans[first])]):
                before = keys[first - 1] if first else ""
                after = keys[stop] if stop < len(keys) else ""
                if storable is None or all(key in storable for key in (before, after) if key):
                    key = key_of(token)
                    features = features_before(key, before) + features_after(key, after)
                    yield fold_case(key), features, tuple(tags[first:stop])


def _classes(
    forms: Mapping[str, Sequence[str]],
    gold: CorpusView,
    silver: CorpusView,
    storable: Container[str],
) -> dict[str, str]:
    """For each word that often stands beside these forms, its feature's name and its tag's."""
    expansions = {tuple(words[:2]) for words in forms.values()}
    firsts = {*forms, *(first for first, _ in expansions)}
    neighbours: Counter[tuple[str, str]] = Counter()
    for keys in chain(gold.sentences, silver.sentences):
        for i in [i for i, key in enumerate(keys) if key in firsts]:
            stop = i + 1 if keys[i] in forms else i + 2
            if keys[i] in forms or tuple(keys[i:stop]) in expansions:
                neighbours.update(("<", key) for key in keys[max(i - 1, 0) : i])
                neighbours.update((">", key) for key in keys[stop : stop + 1])
    classes = {}
    for (side, key), _ in neighbours.most_common(_MOST_NEIGHBOURS):
        if (key in gold.counts or key in storable) and _WORD.fullmatch(key):
            folded = fold_case(key)
            tags = gold.tags_of.get(folded, Counter()) + silver.tags_of.get(folded, Counter())
            if tag := tags.most_common(1)[0][0]:
                classes[side + folded] = f"tag {side}{tag}"
    return classes
