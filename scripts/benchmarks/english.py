"""The bundled model: on EWT, in other casings, on everyday sentences, and beside spaCy's."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import tagger
from scripts.benchmarks.corpora import percent_right, split, words_of
from scripts.benchmarks.peers import TagSents
from scripts.benchmarks.timing import median_seconds, print_table
from tagger.corpora.corpus import Corpus, TaggedSentence

EVERYDAY = Path(__file__).parents[2] / "data" / "everyday.conllu"
MODELS = {"upos": "en-upos", "xpos": "en-penn"}
SPACY_MODEL = "en_core_web_sm"


def _recased(casing: Callable[[str], str], sentence: TaggedSentence) -> TaggedSentence:
    return TaggedSentence(list(map(casing, sentence.words)), sentence.tags)


def _without_stop(sentence: TaggedSentence) -> TaggedSentence:
    words, tags = sentence
    has_stop = len(words) > 1 and words[-1] in (".", "?", "!")
    return TaggedSentence(words[:-1], tags[:-1]) if has_stop else sentence


VARIANTS: dict[str, Callable[[TaggedSentence], TaggedSentence]] = {
    "as written": lambda sentence: sentence,
    "lower case": partial(_recased, str.lower),
    "capitals": partial(_recased, str.upper),
    "title case": partial(_recased, str.capitalize),
    "no final stop": _without_stop,
}


def run(quick: bool) -> None:
    print_table(
        "The bundled model on the test part of English-EWT",
        ["model", "accuracy", "unknown words", "calibration error", "90% sure", "right of those"],
        (_ewt_row(tagset, quick) for tagset in MODELS),
    )
    print_table(
        "pos_tag on the Treebank's test part",
        ["tags", "tokens", "accuracy"],
        map(_pos_tag_row, [None, "universal"]),
    )
    print_table(
        "EWT's development part, typed in other ways",
        ["text", *MODELS.values()],
        ([name, *(_variant(name, tagset, quick) for tagset in MODELS)] for name in VARIANTS),
    )
    print_table(
        "Everyday sentences, model-labelled",
        ["model", "tokens right", "sentences right"],
        map(_everyday_row, MODELS),
    )
    if not find_spec(SPACY_MODEL):
        print(f"\nThe comparison with spaCy needs its model {SPACY_MODEL}.")
        return
    print_table(
        f"Beside spaCy's {SPACY_MODEL}, which was trained on other data (OntoNotes)",
        ["tagger", "EWT UPOS", "EWT XPOS", "everyday XPOS", "Treebank", "tokens a second"],
        _beside_spacy(quick),
    )


def _accuracy(tag_sents: TagSents, corpus: Corpus) -> str:
    return f"{percent_right(tag_sents(words_of(corpus)), corpus):.2f}"


def _ewt_row(tagset: str, quick: bool) -> list[str]:
    scores = tagger.evaluate(tagger.load(MODELS[tagset]), split(f"ewt_{tagset}", "test", quick))
    surest = scores.calibration[-1]
    shares = (
        *(scores.accuracy, scores.unknown_accuracy or 0, scores.calibration_error),
        *(surest.tokens / scores.tokens, surest.accuracy),
    )
    return [MODELS[tagset], *(f"{100 * share:.2f}" for share in shares)]


def _pos_tag_row(tagset: str | None) -> list[str]:
    corpus = tagger.read_corpus("treebank:test", tagset=tagset)
    accuracy = _accuracy(partial(tagger.pos_tag_sents, tagset=tagset), corpus)
    return [tagset or "Penn", f"{sum(map(len, words_of(corpus))):,}", accuracy]


def _variant(name: str, tagset: str, quick: bool) -> str:
    corpus = Corpus(list(map(VARIANTS[name], split(f"ewt_{tagset}", "dev", quick))))
    return _accuracy(tagger.load(MODELS[tagset]).tag_sents, corpus)


def _everyday_row(tagset: str) -> list[str]:
    model, corpus = tagger.load(MODELS[tagset]), tagger.read_corpus(EVERYDAY, tagset=tagset)
    right = [model.tag(words) == list(zip(words, tags, strict=True)) for words, tags in corpus]
    return [model.name, _accuracy(model.tag_sents, corpus), f"{100 * sum(right) / len(right):.1f}"]


def _beside_spacy(quick: bool) -> Iterator[list[str]]:
    import spacy
    from spacy.tokens import Doc

    # Its UPOS tags come by rules, some of which read the parse. Its speed is taken without that.
    nlp = spacy.load(SPACY_MODEL, exclude=["ner", "lemmatizer"])

    def with_spacy(attribute: str, sentences: list[list[str]]) -> list[list[tuple[str, str]]]:
        unused = ["parser", "attribute_ruler"] if attribute == "tag_" else []
        docs = nlp.pipe((Doc(nlp.vocab, words) for words in sentences), disable=unused)
        return [[(token.text, getattr(token, attribute)) for token in doc] for doc in docs]

    upos, xpos = (tagger.load(name).tag_sents for name in MODELS.values())
    spacy_upos, spacy_xpos = partial(with_spacy, "pos_"), partial(with_spacy, "tag_")
    taggers: dict[str, tuple[TagSents, ...]] = {
        "hmm-tagger": (upos, xpos, xpos, tagger.pos_tag_sents),
        "spaCy": (spacy_upos, spacy_xpos, spacy_xpos, spacy_xpos),
    }
    corpora = (
        split("ewt_upos", "test", quick),
        split("ewt_xpos", "test", quick),
        tagger.read_corpus(EVERYDAY, tagset="xpos"),
        split("treebank", "test", quick),
    )
    text = words_of(split("brown", "test", quick))
    contestants = {name: partial(each[1], text) for name, each in taggers.items()}
    medians = median_seconds(contestants, rounds=1 if quick else 3)
    for name, each in taggers.items():
        speed = sum(map(len, text)) / medians[name]
        yield [name, *map(_accuracy, each, corpora), f"{round(speed, -3):,.0f}"]
