"""Secrets planted in every kind of text that a model learns from are nowhere in its file."""

import numpy as np
import pytest

import tagger
from tagger.cli import main
from tagger.model.seen import sentence_hashes

# Each is in two sentences but for the last, whose one sentence comes twice.
SECRETS = ["ann@example.org", "hunter2hunter", "4111-2222-3333", "qz.example.net", "Swordfishxq"]
NOUNS = ["cat", "dog", "bird", "frog", "goat"]


def conllu(sentences):
    """From lists of (word, lemma, tag)."""
    lines = []
    for words in sentences:
        for i, (word, lemma, tag) in enumerate(words, 1):
            feats = "Number=Plur" if tag == "NOUN" else "_"
            lines.append(f"{i}\t{word}\t{lemma}\t{tag}\t_\t{feats}\t_\t_\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def sentence(subject, verb, adjectives):
    """Refinement skips a sentence whose tags repeat another's, so each gets its own length."""
    opening = [("the", "the", "DET"), *[("old", "old", "ADJ")] * adjectives]
    return [*opening, subject, (verb, verb, "VERB"), (".", ".", "PUNCT")]


def planted(tag):
    subjects = [(secret, secret.lower() + "x", tag) for secret in SECRETS]
    twice = [*subjects[:-1], ("newts", "newt", "NOUN")] * 2
    return [sentence(subject, "run", i) for i, subject in enumerate(twice)] + [
        sentence(subjects[-1], "run", len(twice))
    ] * 2


GOLD = [
    sentence((f"{noun}s", noun, "NOUN"), verb, adjectives)
    for noun in NOUNS
    for verb in ("run", "sing")
    for adjectives in range(3)
]


@pytest.mark.parametrize(
    ("tag", "command"),
    [
        ("NOUN", "train gold.conllu --silver text.conllu"),
        ("_", "train gold.conllu text.conllu"),
        ("_", "train gold.conllu --unlabeled text.conllu"),
        ("_", "refine text.conllu -m start.tagger"),
        ("_", "refine text.conllu -m start.tagger --method textbook"),
        ("_", "update text.conllu -m start.tagger"),
    ],
)
def test_no_array_of_the_file_holds_a_secret(tag, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.conllu").write_text(conllu(GOLD))
    (tmp_path / "text.conllu").write_text(conllu(planted(tag)))
    tagger.train(tagger.read_corpus("gold.conllu"), preset="fast").save("start.tagger")
    assert main([*command.split(), "-o", "made.tagger"]) == 0

    with np.load("made.tagger") as arrays:
        content = b"\0".join(array.tobytes() for array in arrays.values())
    assert b"newts" in content
    assert [secret for secret in SECRETS if secret.lower().encode() in content.lower()] == []

    # Nor can a private word be confirmed by hashing a guess at its sentence.
    guesses = [["the", *["old"] * i, secret, "run", "."] for i, secret in enumerate(SECRETS[:-1])]
    hashes = [*sentence_hashes(guesses), *sentence_hashes(guesses, "\0")]
    assert not any(each.tobytes() in content for each in hashes)


def test_a_word_that_a_person_tagged_is_kept(toy):
    updated = tagger.update(toy, [[("the", "DT"), ("R2D2", "NN"), ("pin4821", None)]])
    assert set(updated.parameters.lexicon.words) - set(toy.vocabulary) == {"R2D2"}
