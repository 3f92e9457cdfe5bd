"""A model as a spaCy component: `nlp.add_pipe("hmm_tagger")`.

spaCy imports this module whenever it builds a pipeline, so the tagger itself loads only on use.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Token
from spacy.util import minibatch

import tagger

MODEL_FILE = "model.tagger"


class HMMTagger:
    """Sets `tag_`, `pos_`, `morph` and `lemma_`, as far as the model has them."""

    def __init__(self, source: str | None, language: str) -> None:
        self._source, self._language = source, language
        self._model: tagger.Tagger | None = None

    @property
    def hmm_model(self) -> "tagger.Tagger":
        """Loaded on first use: a saved pipeline has its own copy, and the original may be gone.

        It is not called `model`, because spaCy reads that while it builds the pipeline.
        """
        if self._model is None:
            if self._source is None and self._language not in ("en", "xx"):
                raise tagger.TaggerError(
                    f"the pipeline's language is {self._language}, and the default model is "
                    'English; add the component with config={"model": "my.tagger"}'
                )
            self._model = tagger.load() if self._source is None else tagger.load(self._source)
        return self._model

    @hmm_model.setter
    def hmm_model(self, model: "tagger.Tagger") -> None:
        self._model = model

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        from tagger.text.sentences import Sentences

        sentences = [sentence for doc in docs for sentence in self._sentences(doc)]
        tokens = [token for sentence in sentences for token in sentence]
        words, lengths = [token.text for token in tokens], list(map(len, sentences))
        decoding = self.hmm_model.decode(words, lengths)
        split = Sentences(words, words, (), (), lengths)
        columns = self.hmm_model.annotate(split, decoding, self.hmm_model.columns)
        for token, tag in zip(tokens, columns.get("xpos", decoding.tags), strict=True):
            token.tag_ = tag
        for token, upos in zip(tokens, columns.get("upos", ()), strict=False):
            token.pos_ = upos if upos in UNIVERSAL_TAGS else "X"  # spaCy allows no others
        for token, feats in zip(tokens, columns.get("feats", ()), strict=False):
            token.set_morph(feats)
        for token, lemma in zip(tokens, columns.get("lemma", ()), strict=False):
            token.lemma_ = lemma
        for space in (token for doc in docs for token in doc if token.is_space):
            self._mark_space(space)

    def _sentences(self, doc: Doc) -> list[list[Token]]:
        """Without white space. They are spaCy's if it has marked any, and else the model's."""
        if doc.has_annotation("SENT_START"):
            starts = [sentence.start_char for sentence in doc.sents]
        else:
            split = self.hmm_model.tokenizer.split(doc.text)
            starts = np.take(split.starts, np.cumsum(split.lengths, dtype=int) - split.lengths)
        tokens = [token for token in doc if not token.is_space]
        numbers = iter(np.searchsorted(starts, [token.idx for token in tokens], "right").tolist())
        return [list(sentence) for _, sentence in groupby(tokens, lambda _: next(numbers))]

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


@Language.factory(  # type: ignore[untyped-decorator]
    "hmm_tagger",
    default_config={"model": None},
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma"],
)
def make_hmm_tagger(nlp: Language, name: str, model: str | None) -> HMMTagger:
    """`model` is a bundled model's name or a file."""
    return HMMTagger(model, nlp.lang or "xx")
