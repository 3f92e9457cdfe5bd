"""Build the bundled models from the training part of UD English-EWT.

python scripts/build_models.py path/to/en_ewt-ud-train.conllu
"""

import argparse
import random
import re
import string
from dataclasses import replace

import tagger
from tagger.api import model_path
from tagger.corpora.corpus import Corpus, TaggedSentence

TAGSETS = {"en-penn": "xpos", "en-upos": "upos"}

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
    sentences, texts = [], []
    for (words, tags), written in zip(corpus, corpus.written or (), strict=True):
        sentences.append(TaggedSentence([stand_ins.get(word, word) for word in words], tags))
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
    return replace(corpus, sentences=sentences, written=texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", help="en_ewt-ud-train.conllu")
    treebank = parser.parse_args().treebank
    stand_ins = contact_details(tagger.read_corpus(treebank, tagset="xpos"))
    for name, tagset in TAGSETS.items():
        corpus = masked(tagger.read_corpus(treebank, tagset=tagset), stand_ins)
        tagger.train(corpus, progress=True).save(model_path(name))
        print(
            f"{name}: {model_path(name).stat().st_size / 1e6:.1f} MB, {len(stand_ins)} words masked"
        )


if __name__ == "__main__":
    main()
