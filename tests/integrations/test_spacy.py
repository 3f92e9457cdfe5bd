import subprocess
import sys

import pytest
import spacy
from spacy.matcher import Matcher
from spacy.tokens import Doc
from spacy.training import Example

import tagger
import tagger.integrations.spacy

TEXT = "The geese were flying south.  She didn't see them.\n\nWe bought two old houses."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger")
    return nlp


def rows(tokens):
    return [(t.text, t.tag_, t.pos_, str(t.morph), t.lemma_) for t in tokens]


def test_the_entry_point_is_found_and_costs_other_pipelines_nothing():
    code = (
        "import sys, spacy; nlp = spacy.blank('en'); pipe = nlp.add_pipe('hmm_tagger');"
        "hasattr(pipe, 'model'); print('numba' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "False\n", done.stderr


def test_spacys_tokens_get_the_models_four_columns(nlp):
    doc = nlp(TEXT)
    assert [t.text for t in doc] == [t.text for t in nlp.make_doc(TEXT)]
    expected = [
        (t.text, t.xpos, t.upos, t.feats.strip("_"), t.lemma)
        for sentence in tagger.load().tag_text(TEXT)
        for t in sentence
    ]
    assert rows(t for t in doc if not t.is_space) == expected
    assert rows(doc[-2:-1]) == [("houses", "NNS", "NOUN", "Number=Plur", "house")]
    assert rows(t for t in doc if t.is_space) == [(s, "_SP", "SPACE", "", s) for s in (" ", "\n\n")]


def test_a_matcher_rule_uses_them(nlp):
    matcher = Matcher(nlp.vocab)
    plural = {"POS": "NOUN", "MORPH": {"IS_SUPERSET": ["Number=Plur"]}}
    matcher.add("purchase", [[{"LEMMA": "buy"}, {"TAG": "CD"}, {"POS": "ADJ", "OP": "*"}, plural]])
    assert [span.text for span in matcher(nlp(TEXT), as_spans=True)] == ["bought two old houses"]


def test_pipe_equals_a_text_at_a_time(nlp):
    texts = [TEXT, "", " \n", "Hello", "\u200b", "They fish.", ""]
    expected = [rows(nlp(text)) for text in texts]
    assert [rows(doc) for doc in nlp.pipe(texts, batch_size=3)] == expected
    assert all(tag for doc in expected for _, tag, *_ in doc)


def test_sentences_are_spacys_if_it_has_any_and_else_the_models():
    # "X" is A at the start of a sentence, and B anywhere else.
    corpus = [
        [("X", "A"), ("X", "B"), (".", ".")],
        [("X", "A"), ("X", "B"), (".", "."), ("X", "B")],
    ]
    nlp = spacy.blank("xx")
    nlp.add_pipe("hmm_tagger").hmm_model = tagger.train(corpus, smoothing="none")
    assert [t.tag_ for t in nlp("X X\n\nX X")] == ["A", "B", "_SP", "A", "B"]
    words = ["X", "X", ".", "X"]
    for last_starts, tag in ((True, "A"), (False, "B")):
        doc = Doc(nlp.vocab, words, sent_starts=[True, False, False, last_starts])
        assert nlp(doc)[3].tag_ == tag


def test_a_saved_pipeline_needs_no_other_file(toy, tmp_path):
    toy.save(tmp_path / "toy.tagger")
    nlp = spacy.blank("xx")
    nlp.add_pipe("hmm_tagger", config={"model": str(tmp_path / "toy.tagger")})
    nlp.to_disk(tmp_path / "pipeline")
    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "toy.tagger").unlink()
    from_bytes = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path / "pipeline"), from_bytes):
        doc = copy("the wombat sleeps .")
        assert [t.tag_ for t in doc] == ["DT", "NN", "VBZ", "."]
        assert not any(map(doc.has_annotation, ["POS", "MORPH", "LEMMA"]))


def test_the_english_model_is_not_used_unasked_on_another_language():
    nlp = spacy.blank("tr")
    nlp.add_pipe("hmm_tagger")
    with pytest.raises(tagger.TaggerError, match="language is tr"):
        nlp("Merhaba")


def test_evaluate_gives_scores_and_the_pipeline_has_labels(nlp):
    gold = {
        "words": ["The", "dogs", "slept", "."],
        "tags": ["DT", "NNS", "wrong", "."],
        "pos": ["DET", "NOUN", "VERB", "PUNCT"],
        "lemmas": ["the", "wrong", "wrong", "."],
        "morphs": ["", "Number=Plur", "", ""],
    }
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc("The dogs slept."), gold)])
    assert [scores[f"{name}_acc"] for name in ("tag", "pos", "lemma")] == [0.75, 1, 0.5]
    assert scores["morph_per_feat"]["Number"]["r"] == 1
    assert nlp.pipe_labels["hmm_tagger"] == list(tagger.load().tags)


@pytest.mark.parametrize(
    ("language", "text", "tags"),
    [
        ("de", "Wir gehen zum Bahnhof.", "PRON VERB ADP NOUN PUNCT"),
        ("es", "Vamos al mercado del pueblo.", "VERB ADP NOUN ADP NOUN PUNCT"),
        ("fr", "Il parle aux enfants du village.", "PRON VERB ADP NOUN ADP NOUN PUNCT"),
        ("it", "Parliamo della nuova legge.", "VERB ADP ADJ NOUN PUNCT"),
        ("nl", "De hond slaapt in de tuin.", "DET NOUN VERB ADP DET NOUN PUNCT"),
        ("pt", "Ele mora na casa do pai.", "PRON VERB ADP NOUN ADP NOUN PUNCT"),
        ("ru", "Мы читаем новую книгу.", "PRON VERB ADJ NOUN PUNCT"),
        ("zh", "他们喜欢音乐。", "PRON VERB NOUN PUNCT"),
    ],
)
def test_a_pipeline_gets_the_model_of_its_language(language, text, tags):
    nlp = spacy.blank(language)
    nlp.add_pipe("hmm_tagger")
    doc, [tokens] = nlp(text), tagger.load(language).tag_text(text)
    assert " ".join(token.pos_ for token in doc) == tags
    assert [(t.text, t.lemma_, str(t.morph)) for t in doc] == [
        (t.text, t.lemma or "", (t.feats or "").strip("_")) for t in tokens
    ]


def test_chinese_words_that_the_user_gives_stay_as_they_are():
    nlp = spacy.blank("zh")
    nlp.add_pipe("hmm_tagger")
    words = ["他们", "喜", "欢", "音乐"]
    assert [token.text for token in nlp(Doc(nlp.vocab, words, [False] * 4))] == words
