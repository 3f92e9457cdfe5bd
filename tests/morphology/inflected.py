"""An invented language that inflects by rule, so that every lemma and feature is known.

A noun takes -ek in the plural and a verb agrees with it. A participle is ge- + stem + -t. An
adjective has one form, and only its noun shows its number.
"""

import random

from tagger.corpora.corpus import Corpus, TaggedSentence

_chance = random.Random(0)
STEMS = list(
    dict.fromkeys(
        "".join(_chance.choice("bdflmprsv") + _chance.choice("aiou") for _ in range(3))
        for _ in range(600)
    )
)
OLD, NEW = STEMS[:300], STEMS[300:]


def rows(chance, stems):
    """(word, lemma, UPOS, XPOS, features) for each word of a sentence."""
    adjective, noun, verb = chance.choice(OLD[:20]) + "l", *chance.sample(stems, 2)
    number = chance.choice(["Sing", "Plur"])
    is_plural, agrees = number == "Plur", f"Number={number}"
    sentence = [
        ("ta", "ta", "DET", "D", "_"),
        (adjective, adjective, "ADJ", "A", agrees),
        (noun + "ek" * is_plural, noun, "NOUN", f"N{number[0]}", agrees),
    ]
    if chance.random() < 0.5:
        sentence.append((verb + ("nt" if is_plural else "x"), verb + "r", "VERB", "VF", agrees))
    else:
        sentence.append(("zun" if is_plural else "ix", "ber", "AUX", "VA", agrees))
        sentence.append((f"ge{verb}t", verb + "r", "VERB", "VP", "VerbForm=Part"))
    return [*sentence, (".", ".", "PUNCT", ".", "_")]


def corpus(count, seed, stems=OLD):
    chance = random.Random(seed)
    return corpus_of([rows(chance, stems) for _ in range(count)])


def corpus_of(sentences):
    tagged, columns = [], []
    for sentence in sentences:
        words, lemmas, upos, xpos, feats = map(list, zip(*sentence, strict=True))
        tagged.append(TaggedSentence(words, upos))
        feats = [None if each == "_" else each for each in feats]
        columns.append({"lemma": lemmas, "upos": upos, "xpos": xpos, "feats": feats})
    return Corpus(tagged, "upos", columns=columns)
