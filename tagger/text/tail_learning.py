"""Learn which words end in a tail (see tails.py), from the corpus, silver text and a dictionary.

The gold corpus says whether words have tails. Silver text was cut by a tokeniser,
which split some nouns and missed some verbs, so its tags and the dictionary check its cuts.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from itertools import product, takewhile
from typing import NamedTuple

from tagger.text.conventions import LARGEST_WEIGHT
from tagger.text.corpus_view import CorpusView, Tag
from tagger.text.fitting import fit_named
from tagger.text.keys import fold_case
from tagger.text.lists import WordLists
from tagger.text.tails import (
    LONGEST_TAIL,
    SHORTEST_HOST,
    Words,
    analyses,
    best_analysis,
    without_acute,
)

_FEWEST_HOSTS = 3  # different ones, for a tail to be more than a slip
_FEWEST_SILVER_HOSTS = 10
_RARE = 2  # uses in the silver text, too few to show that a word is a verb by itself
_SHORTEST_CLEAR_HOST = 4  # letters, or one fewer before a tail of two words
_FEWEST_FORMS = 2  # that differ in their last letter, to be an inflection and not a chance
_LISTED_STEP = 4  # One in this many of the dictionary's whole words is an example.
_MOST_WEIGHTS = 3_000


class Tails(NamedTuple):
    tails: dict[str, str]
    weights: dict[str, int]
    exceptions: dict[str, Words]  # with no words where the key stays whole


class _Split(NamedTuple):
    """A multiword token that is a host and a tail. All is case-folded."""

    key: str
    words: Words
    tail: str
    meaning: str  # what `tails` maps the tail to
    host_tag: Tag


def learn_tails(
    gold: CorpusView,
    silver: CorpusView,
    dictionary: Mapping[str, set[str]],
    storable: Container[str],
    lists: WordLists,
) -> Tails:
    gold_splits = _splits(gold)
    if not _is_a_habit(gold_splits, gold):
        return Tails({}, {}, {})
    silver_splits = _splits(silver)
    host_tags = _host_tags(gold_splits, gold, 1)
    host_tags |= _host_tags(silver_splits, silver, _FEWEST_SILVER_HOSTS)
    tails = _tails(gold_splits, silver_splits, host_tags)

    judge = _Judge(gold, gold_splits, silver, silver_splits, dictionary, host_tags, tails)
    keys = {key for source in (gold, silver) for key in source.counts}
    keys |= {key for source in (gold, silver) for key, _, _ in source.multiwords()}
    # A host that is known only from this very word would be unknown in new text.
    only_uses = {each.key for each, n in gold_splits.items() if gold.counts[each.words[0]] <= n}
    endings = tuple(tails)
    answers: dict[str, Words] = {}
    examples = []
    for key in sorted(k for k in keys | dictionary.keys() if fold_case(k).endswith(endings)):
        vocabulary = () if fold_case(key) in only_uses else gold.counts
        found = {_folded(r.words): r.features for r in analyses(key, tails, vocabulary)}
        answer = judge.words_of(fold_case(key), list(found)) if found else None
        if answer is not None:
            answers[key] = answer
            # The rule is for words that are not listed, of which a greater share have a tail.
            if answer or key not in dictionary or len(answers) % _LISTED_STEP == 0:
                examples += [(features, words == answer) for words, features in found.items()]
    weights = fit_named(examples, c=3.0, most=_MOST_WEIGHTS)

    # A tail inside a verb is too rare to learn, and no other kind of word looks like one.
    inner = product(sorted(lists.inner_pronouns), sorted(lists.verb_endings))
    sure = {f"-{pronoun}-{ending}": f"{ending}+{pronoun}" for pronoun, ending in inner}
    tails |= sure
    weights |= {"-" + tail: LARGEST_WEIGHT for tail in sure}
    answers = {key: words for key, words in answers.items() if not key.endswith(tuple(sure))}

    exceptions = {}
    for key, answer in answers.items():
        # A word that the rule gets right may still be got wrong at the start of a sentence.
        casings = {key, key.capitalize()} if key.islower() else {key}
        if any(_folded(best_analysis(k, tails, weights, gold.counts)) != answer for k in casings):
            folded = fold_case(key)
            if judge.is_public(folded) or key in storable:
                exceptions[folded] = answer
    return Tails(tails, weights, exceptions)


def _folded(words: Words) -> Words:
    return tuple(map(fold_case, words))


def _splits(source: CorpusView) -> Counter[_Split]:
    splits: Counter[_Split] = Counter()
    for (key, words, tags), count in Counter(source.multiwords()).items():
        key, words = fold_case(key), _folded(words)
        host, *others = words
        letters = zip(without_acute(key), without_acute(host), strict=False)
        size = len(list(takewhile(lambda pair: pair[0] == pair[1], letters)))
        tail, rest = key[size:], host[size:]
        is_spelt = tail.replace("-", "") == "".join(others) + rest and all(map(str.isalpha, others))
        if is_spelt and size >= SHORTEST_HOST and len(tail) <= LONGEST_TAIL:
            splits[_Split(key, words, tail, "+".join([rest, *others]), tags[0])] += count
    return splits


def _is_a_habit(splits: Counter[_Split], gold: CorpusView) -> bool:
    """Whether some tail is split off a good share of the words that end in it, unlike a typo."""
    return any(
        hosts >= _FEWEST_HOSTS and 3 * hosts >= sum(key.endswith(tail) for key in gold.tags_of)
        for tail, hosts in Counter(split.tail for split in splits).most_common(5)
    )


def _host_tags(splits: Counter[_Split], source: CorpusView, fewest: int) -> set[Tag]:
    """The tags of which hosts are more than a stray few words."""
    words = Counter(tag for tags in source.tags_of.values() for tag in tags)
    hosts = Counter(split.host_tag for split in splits)
    return {tag for tag, count in hosts.items() if count >= max(words[tag] / 50, fewest)}


def _tails(gold: Counter[_Split], silver: Counter[_Split], host_tags: set[Tag]) -> dict[str, str]:
    in_gold, in_silver = (
        Counter((split.tail, split.meaning) for split in splits if split.host_tag in host_tags)
        for splits in (gold, silver)
    )
    hosts = in_gold + Counter({k: n for k, n in in_silver.items() if n >= _FEWEST_SILVER_HOSTS})
    # One letter ends so many words that it takes more than a "da+i" to make it a tail.
    hosts = Counter({k: n for k, n in hosts.items() if len(k[0]) > 1 or n >= _FEWEST_SILVER_HOSTS})
    # Any two common words may follow each other, though the corpus shows few of the pairs.
    common = [
        (tail, meaning)
        for (tail, meaning), count in hosts.items()
        if count >= _FEWEST_HOSTS and meaning == "+" + tail.lstrip("-")
    ]
    pairs = {a + b: first + second for (a, first), (b, second) in product(common, repeat=2)}
    return pairs | dict(sorted(hosts, key=hosts.__getitem__))


class _Judge:
    """Weighs the evidence on each known word."""

    def __init__(
        self,
        gold: CorpusView,
        gold_splits: Counter[_Split],
        silver: CorpusView,
        silver_splits: Counter[_Split],
        dictionary: Mapping[str, set[str]],
        host_tags: set[Tag],
        tails: Mapping[str, str],
    ) -> None:
        self._silver, self._dictionary, self._tails = silver, dictionary, tails
        self._host_tags = host_tags - {None}
        hosts = {key for key, tags in dictionary.items() if not self._host_tags.isdisjoint(tags)}
        self._hosts = hosts
        accented = [split for split in gold_splits if not split.key.startswith(split.words[0])]
        self._takes_accents = len(accented) >= _FEWEST_HOSTS
        self._listed_hosts = hosts | {key[:-1] for key in hosts}  # "comprare" gives "comprar-lo"
        self._by_stem: defaultdict[str, list[str]] = defaultdict(list)  # all but the last letter
        for key in hosts:
            self._by_stem[key[:-1]].append(key)
        # Votes for each way to read a key, where no words means that it is whole.
        self._gold_votes: defaultdict[str, Counter[Words]] = defaultdict(Counter)
        for key, tags in gold.tags_of.items():
            self._gold_votes[key][()] = tags.total()
        for split, count in gold_splits.items():
            self._gold_votes[split.key][split.words] += count
        self._silver_votes: defaultdict[str, Counter[Words]] = defaultdict(Counter)
        for split, count in silver_splits.items():
            self._silver_votes[split.key][split.words if split.host_tag in host_tags else ()] += (
                count
            )

    def is_public(self, key: str) -> bool:
        return key in self._gold_votes or key in self._dictionary

    def words_of(self, key: str, candidates: list[Words]) -> Words | None:
        """Its words, none if it is whole, or None if the evidence does not tell."""
        if key in self._gold_votes:
            return self._gold_votes[key].most_common(1)[0][0]
        listed = self._dictionary.get(key, set())
        if listed and listed.isdisjoint(self._host_tags):
            return ()
        as_host = self._uses_as_host(key)
        as_other = self._silver.tags_of.get(key, Counter()).total() - as_host
        possible = [words for words in candidates if self._is_host(words[0])]
        # Where a host takes an accent for its tail, the spelling tells all that this would.
        if listed and possible and not self._takes_accents:
            clear = [words for words in possible if self._is_clear(words)]
            forms = sum(map(self._is_plain, self._by_stem[key[:-1]]))
            # No inflection looks like a tail of two words.
            if forms >= _FEWEST_FORMS and all(len(words) == 2 for words in clear):
                return ()  # "portati" is no "porta" and "ti", as "portato" and "portata" show.
            if clear and listed <= self._host_tags:
                listed_hosts = [words for words in possible if words[0] in self._hosts]
                return max(listed_hosts or clear, key=lambda words: len(words[0]))
        if possible and self._dictionary and not (listed or as_host) and 0 < as_other <= _RARE:
            return None  # A tagger can only guess at a rare word that was not cut.
        votes = self._silver_votes[key] + Counter({(): as_other})
        if votes and max(votes.values()) >= as_host:
            words = votes.most_common(1)[0][0]
            return () if words and listed and not self._is_host(words[0]) else words

        # It has a host's tag as a whole, so it is a plain verb or one that was not cut.
        if not possible:
            return () if listed or not self._dictionary else None
        best = max(possible, key=lambda words: self._uses_as_host(words[0]))
        if self._dictionary and (not listed or "".join(best) != key):
            return best
        return () if listed and as_host > _RARE else None

    def _is_clear(self, words: Words) -> bool:
        """Whether a listed word would seldom spell these by chance."""
        host, *tail = words
        is_long = len(host) >= _SHORTEST_CLEAR_HOST - (len(tail) > 1)
        return is_long and self._uses_as_host(host) > (0 if host in self._hosts else _RARE)

    def _is_plain(self, key: str) -> bool:
        """Whether it has no host, or is too common beside its host to be made from it."""
        hosts = filter(self._is_host, (a.words[0] for a in analyses(key, self._tails, ())))
        uses = self._uses_as_host(key)
        return all(uses > max(_RARE, self._uses_as_host(host) / 10) for host in hosts)

    def _uses_as_host(self, key: str) -> int:
        tags = self._silver.tags_of.get(key, Counter())
        return sum(tags[tag] for tag in self._host_tags)

    def _is_host(self, key: str) -> bool:
        if self._dictionary:
            return key in self._listed_hosts
        return self._uses_as_host(key) > 0
