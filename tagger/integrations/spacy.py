"""A model as a spaCy component: `nlp.add_pipe("hmm_tagger")`.

spaCy imports this module whenever it builds a pipeline, so the tagger itself loads only on use.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.pipeline.lemmatizer import lemmatizer_score
from spacy.pipeline.morphologizer import morphologizer_score
from spacy.pipeline.tagger import tagger_score
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.util import minibatch

import tagger

if TYPE_CHECKING:
    from tagger.text.sentences import Sentences

MODEL_FILE = "model.tagger"


class HMMTagger:
    """Sets `tag_`, `pos_`, `morph` and `lemma_`, as far as the model has them."""

    def __init__(self, source: str | None, language: str, *, has_characters: bool = False) -> None:
        """With `has_characters`, spaCy's tokens are single characters, to be joined into words."""
        self._source, self._language, self._has_characters = source, language, has_characters
        self._model: tagger.Tagger | None = None

    @property
    def hmm_model(self) -> "tagger.Tagger":
        """Loaded on first use: a saved pipeline has its own copy, and the original may be gone.

        It is not called `model`, because spaCy reads that while it builds the pipeline.
        """
        if self._model is None:
            self._model = tagger.load(self._source or _default_model(self._language))
        return self._model

    @hmm_model.setter
    def hmm_model(self, model: "tagger.Tagger") -> None:
        self._model = model

    @property
    def labels(self) -> tuple[str, ...]:
        """The values of `tag_`."""
        try:
            model = self.hmm_model
        except tagger.TaggerError:  # spaCy asks before it has read a saved pipeline's own model.
            return ()
        return tuple(sorted(set(model.parameters.labels.columns.get("xpos", model.tags))))

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """For `nlp.evaluate`: the scores that spaCy's own components give for these attributes."""
        examples, columns = list(examples), self.hmm_model.columns
        scores: dict[str, Any] = tagger_score(examples, **options)
        if "upos" in columns:
            morphology = morphologizer_score(examples, **options)
            scores |= morphology if "feats" in columns else {"pos_acc": morphology["pos_acc"]}
        if "lemma" in columns:
            scores |= lemmatizer_score(examples, **options)
        return scores

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        from tagger.text.sentences import Sentences

        model = self.hmm_model
        words: list[str] = []
        lengths = []
        first_words = []  # each of spaCy's tokens, with the index of its first word
        for doc in docs:
            split = model.tokenizer.split(doc.text)
            if self._has_characters and all(len(t) == 1 or t.is_space for t in doc):
                _join_characters(doc, split)
            multiwords = _multiwords(split)
            for sentence in _sentences(doc, split):
                before = len(words)
                for token in sentence:
                    first_words.append((token, len(words)))
                    words += multiwords.get((token.idx, token.idx + len(token)), [token.text])
                lengths.append(len(words) - before)
        decoding = model.decode(words, lengths)
        annotated = model.annotate(
            Sentences(words, words, (), (), lengths), decoding, model.columns
        )
        columns = {name: values.strings for name, values in annotated.items()}
        tags = columns.get("xpos") or decoding.tags
        for token, i in first_words:
            token.tag_ = tags[i]
            if "upos" in columns:  # spaCy allows no others than its own.
                token.pos_ = columns["upos"][i] if columns["upos"][i] in UNIVERSAL_TAGS else "X"
            if "feats" in columns:
                token.set_morph(columns["feats"][i])
            if "lemma" in columns:
                token.lemma_ = columns["lemma"][i]
        for space in (token for doc in docs for token in doc if token.is_space):
            self._mark_space(space)

    def _mark_space(self, token: Token) -> None:
        """As spaCy's own pipelines do."""
        token.tag_ = "_SP"
        if "upos" in self.hmm_model.columns:
            token.pos_ = "SPACE"
        if "feats" in self.hmm_model.columns:
            token.set_morph("")
        if "lemma" in self.hmm_model.columns:
            token.lemma_ = token.text

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.hmm_model.save(Path(path, MODEL_FILE))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.hmm_model = tagger.load(Path(path, MODEL_FILE))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, MODEL_FILE).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder:
            Path(folder, MODEL_FILE).write_bytes(data)
            return self.from_disk(folder)


def _default_model(language: str) -> str:
    from tagger.api.bundled import DEFAULT, LANGUAGES

    if language in ("en", "xx"):
        return DEFAULT
    if language not in LANGUAGES:
        raise tagger.TaggerError(
            f"the pipeline's language is {language}, and models are bundled only for "
            f'{", ".join(LANGUAGES)}; add the component with config={{"model": "my.tagger"}}'
        )
    return language


def _join_characters(doc: Doc, split: "Sentences") -> None:
    with doc.retokenize() as retokenizer:
        for start, end in dict.fromkeys(zip(split.starts, split.ends, strict=True)):
            span = doc.char_span(int(start), int(end))
            if span is not None and len(span) > 1:
                retokenizer.merge(span)


def _multiwords(split: "Sentences") -> dict[tuple[int, int], list[str]]:
    """The words of tokens such as "du" and "dámelo", by where those start and end.

    spaCy keeps them whole. The model tags their words, and the token gets the first one's values.
    """
    words = list(split.words)
    return {
        (int(split.starts[first]), int(split.ends[first + count - 1])): words[first : first + count]
        for first, count in split.multiwords
    }


def _sentences(doc: Doc, split: "Sentences") -> list[list[Token]]:
    """Without white space. They are spaCy's if it has marked any, and else the model's."""
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
    else:
        starts = np.take(split.starts, np.cumsum(split.lengths, dtype=int) - split.lengths)
    tokens = [token for token in doc if not token.is_space]
    numbers = iter(np.searchsorted(starts, [token.idx for token in tokens], "right").tolist())
    return [list(sentence) for _, sentence in groupby(tokens, lambda _: next(numbers))]


@Language.factory(  # type: ignore[untyped-decorator]
    "hmm_tagger",
    default_config={"model": None},
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma"],
    default_score_weights=dict.fromkeys(["tag_acc", "pos_acc", "morph_acc", "lemma_acc"], 0.25),
)
def make_hmm_tagger(nlp: Language, name: str, model: str | None) -> HMMTagger:
    """`model` is a bundled model's name or a file. By default it follows the language."""
    has_characters = getattr(nlp.tokenizer, "segmenter", None) == "char"  # as in blank Chinese
    return HMMTagger(model, nlp.lang or "xx", has_characters=has_characters)
