"""Records in several languages get what each would get alone."""

import json
import random

import pytest

import tagger
from tagger.formats.format import Style
from tagger.formats.jsonl import Jsonl
from tagger.formats.kinds import WRITERS
from tagger.formats.mixed import tag_by_language
from tagger.formats.passage import Block, Tagged
from tests.cli.test_tag_columns import ROWS, as_conllu

TEXTS = {"en": "They can't fish. We left.", "fr": "Il parle du chien du chat.", "": "Kedi uyudu."}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("french") / "a.conllu"
    path.write_text(as_conllu(ROWS) * 30)
    models = {
        "en": tagger.load("en-upos"),
        "fr": tagger.train(tagger.read_corpus(path), preset="counts"),
    }

    def tag(language, read):
        model = models[language]
        passage = read(model.tokenizer)
        sentences = passage.sentences
        found = model.decode(sentences.keys, sentences.lengths, confidence=True)
        fields = model.annotate(sentences, found, ["lemma"])
        return Tagged(
            passage,
            model.tags,
            found.tag_ids,
            "upos",
            found.confidence,
            fields,
            found.all_alternatives(),
        )

    def written(languages, format_):
        text = "".join(json.dumps({"text": TEXTS[code]}) + "\n" for code in languages)
        reader = Jsonl("a", text)
        tagged = tag_by_language(
            reader, Block(text), languages, tag, fields=["lemma"], confidence=True
        )
        return WRITERS[format_].write(tagged, Style("a"), reader)

    return written


@pytest.mark.parametrize("format_", ["jsonl", "csv"])
def test_each_record_is_as_it_would_be_alone(written, format_):
    languages = random.Random(0).choices(list(TEXTS), k=30)
    alone = {code: written([code], format_) for code in TEXTS}
    assert written(languages, format_).body == b"".join(alone[code].body for code in languages)
    assert len({each.header for each in alone.values()}) == 1


def test_the_output_names_the_language(written):
    languages = ["fr", "", "en"]
    records = list(map(json.loads, written(languages, "jsonl").body.splitlines()))
    assert [(r["language"], len(r["tokens"])) for r in records] == [("fr", 7), (None, 0), ("en", 8)]
    assert written(languages, "csv").header.endswith(",lemma,language\n")
    rows = written(languages, "tsv").body.decode().split("\n")
    assert [row.split("\t")[-1] for row in rows if row] == ["fr"] * 9 + ["en"] * 8
    assert written(languages, "conllu").body.count(b"# language = en\n") == 2
    assert written(languages, "vertical").body.count(b' language="fr"') == 1
