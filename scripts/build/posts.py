"""Made-up posts, which teach an English model the mentions and hashtags that its text lacks."""

import random
import re

from tagger.corpora.corpus import Corpus, TaggedSentence

MARKED = re.compile(r"[@#]\w+")  # a mention or a hashtag


def marked_word(mark: str, words: list[str], chance: random.Random) -> str:
    """A made-up mention or hashtag, such as @river_cat7 or #NewShoes."""
    casing = chance.choice([str.lower] * 5 + [str.capitalize] * 4 + [str.upper])
    parts = map(casing, chance.sample(words, chance.choice([1, 1, 2, 2, 3])))
    joint = "_" if chance.random() < (0.35 if mark == "@" else 0.05) else ""
    number = str(chance.randrange(10 ** chance.randint(1, 4))) if chance.random() < 0.25 else ""
    return mark + joint.join(parts) + number


def with_posts(silver: Corpus, count: int) -> Corpus:
    """With mentions and hashtags as proper nouns, in some of its short sentences.

    EWT has a handful, which are proper nouns. The few in the silver text have tags by chance.
    The sentences are changed, not copied: a copy would get its rare words past the privacy rule.
    """
    chance = random.Random(0)
    silver = silver.select(
        i for i, (words, _) in enumerate(silver) if not any(map(MARKED.fullmatch, words))
    )
    short = [i for i, sentence in enumerate(silver) if 3 <= len(sentence.words) <= 15]
    chosen = chance.sample(short, min(count, len(short)))
    posts, silver = (
        silver.select(chosen),
        silver.select(sorted(set(range(len(silver))) - set(chosen))),
    )
    stock = [word for words, _ in posts for word in words if word.isalpha()]
    name = {"upos": "PROPN", "xpos": "NNP", "feats": "Number=Sing"}

    sentences, all_columns = [], []
    for (old_words, _), old_columns in zip(posts, posts.columns or (), strict=True):
        words, columns = list(old_words), {}
        for column in name:
            columns[column] = list((old_columns or {}).get(column) or [None] * len(words))
        # It stands in for a name or a noun if there is one, or else before or after the sentence.
        nouns = [i for i, tag in enumerate(columns["xpos"]) if tag == "NNP"]
        nouns = nouns or [i for i, tag in enumerate(columns["xpos"]) if tag in ("NN", "NNS")]
        if nouns and chance.random() < 0.5:
            start = chance.choice(nouns)
            place, marks = slice(start, start + 1), chance.choice("@@#")
        elif chance.random() < 0.35:
            place, marks = slice(0, 0), chance.choice(["@", "@", "@@", "#"])
        else:
            place, marks = slice(len(words), None), chance.choice(["#", "#", "##", "@"])
        words[place] = [marked_word(mark, stock, chance) for mark in marks]
        for column, value in name.items():
            columns[column][place] = [value] * len(marks)
        sentences.append(TaggedSentence(words, columns[silver.tagset or "xpos"]))
        all_columns.append(columns)
    made_up = Corpus(sentences, silver.tagset, ("made-up posts",), None, all_columns)
    return Corpus.join([silver, made_up])
