"""Build the bundled model from the training part of UD English-EWT, and silver text.

python scripts/build_models.py en_ewt-ud-train.conllu silver/*.conllu.xz
"""

import argparse
import random
import re
import string
from dataclasses import replace
from pathlib import Path

import tagger
from tagger.api import model_path
from tagger.corpora.corpus import Corpus, TaggedSentence

CONTACT = re.compile(
    r"""  .@ | @\w | :// | www\. | \w\.(com|org|net|edu|gov|mil|info|biz|html?|aspx?|php)\b
        | \w\.co\.\w\w | \d{3}\)?[-./ ]\d{3}[-./ ]?\d{4} | (?<!\d)\d{3}[-. ]\d{4} | \d{7}
        | ^(x|ext\.?)?\d-\d{4}$ | ^(x|ext\.?)\d{4,}$ | ^\+\d | \d+-\d+-\d+-\d
        | \d{4}[- ]\d{3,4}[- ]\d""",
    re.VERBOSE | re.IGNORECASE,
)
# These say what kind of thing a word is, not whose.
KEPT = re.compile(r"(^https?://(?:www\.)?|^www\.|^mailto:|\.(?:com|org|net|edu|gov|html?)\b)", re.I)
ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)

MARKED = re.compile(r"[@#]\w+")  # a mention or a hashtag
MADE_UP_POSTS = 4000


def made_up(word: str, chance: random.Random) -> str:
    """Other letters and digits, in the same shape."""

    def another(character: str) -> str:
        return chance.choice(next((a for a in ALPHABETS if character in a), character))

    parts = KEPT.split(word)
    parts[::2] = ["".join(map(another, part)) for part in parts[::2]]
    return "".join(parts)


def contact_details(penn_tagged: Corpus) -> dict[str, str]:
    """A stand-in for each e-mail address, URL and phone number."""
    found = {
        word
        for words, tags in penn_tagged
        for word, tag in zip(words, tags, strict=True)
        if tag == "ADD" or CONTACT.search(word)
    }
    # In order of first use, which the model does not keep, so a stand-in says nothing of its word.
    in_order = dict.fromkeys(word for words, _ in penn_tagged for word in words if word in found)
    chance = random.Random(0)
    return {word: made_up(word, chance) for word in in_order}


def masked(corpus: Corpus, stand_ins: dict[str, str]) -> Corpus:
    sentences, texts, all_columns = [], [], []
    beside = corpus.written or (), corpus.columns or (), corpus.column("lemma") or ()
    for (words, tags), written, columns, lemmas in zip(corpus, *beside, strict=True):
        sentences.append(TaggedSentence([stand_ins.get(word, word) for word in words], tags))
        lemmas = [masked_lemma(*pair, stand_ins) for pair in zip(words, lemmas, strict=True)]
        all_columns.append({**(columns or {}), "lemma": lemmas})
        if written:
            text = written.text
            for word, (start, end) in zip(words, written.spans, strict=True):
                text = (
                    text[:start]
                    + text[start:end].replace(word, stand_ins.get(word, word))
                    + text[end:]
                )
            written = written._replace(text=text)
        texts.append(written)
    return replace(corpus, sentences=sentences, written=texts, columns=all_columns)


def masked_lemma(word: str, lemma: str | None, stand_ins: dict[str, str]) -> str | None:
    """An address is its own lemma, and where one was typed in pieces, that of its first piece."""
    if lemma and word in stand_ins:
        return stand_ins[word].lower() if lemma == word.lower() else stand_ins[word]
    return None if lemma and CONTACT.search(lemma) else lemma


def marked_word(mark: str, words: list[str], chance: random.Random) -> str:
    """A made-up mention or hashtag, such as @river_cat7 or #NewShoes."""
    casing = chance.choice([str.lower] * 5 + [str.capitalize] * 4 + [str.upper])
    parts = map(casing, chance.sample(words, chance.choice([1, 1, 2, 2, 3])))
    joint = "_" if chance.random() < (0.35 if mark == "@" else 0.05) else ""
    number = str(chance.randrange(10 ** chance.randint(1, 4))) if chance.random() < 0.25 else ""
    return mark + joint.join(parts) + number


def with_posts(silver: Corpus) -> Corpus:
    """With mentions and hashtags as proper nouns, in copies of some of its short sentences.

    EWT has a handful, which are proper nouns. The few in the silver text have tags by chance.
    """
    chance = random.Random(0)
    silver = silver.select(
        i for i, (words, _) in enumerate(silver) if not any(map(MARKED.fullmatch, words))
    )
    short = [i for i, sentence in enumerate(silver) if 3 <= len(sentence.words) <= 15]
    posts = silver.select(chance.sample(short, min(MADE_UP_POSTS, len(short))))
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
        sentences.append(TaggedSentence(words, columns["xpos"]))
        all_columns.append(columns)
    return Corpus.join([silver, Corpus(sentences, "xpos", ("made-up posts",), None, all_columns)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", help="en_ewt-ud-train.conllu")
    parser.add_argument("silver", nargs="+", help="model-labelled CoNLL-U in EWT's conventions")
    parser.add_argument("-o", "--output", type=Path, default=model_path("en-penn"))
    arguments = parser.parse_args()

    gold = tagger.read_corpus(arguments.treebank, tagset="xpos")
    stand_ins = contact_details(gold)
    files = sorted(arguments.silver, key=lambda path: Path(path).name)
    silver = with_posts(Corpus.join(tagger.read_corpus(path, tagset="xpos") for path in files))
    model = tagger.train(masked(gold, stand_ins), silver=silver, progress=True)
    model.save(arguments.output)
    print(f"{arguments.output.stat().st_size / 1e6:.1f} MB, {len(stand_ins)} words masked")


if __name__ == "__main__":
    main()
