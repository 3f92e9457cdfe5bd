import dataclasses
import tomllib
from pathlib import Path

import pytest

import tagger
from tagger.api import LANGUAGES

NOUN_PHRASES = Path(__file__).parents[2] / "scripts" / "languages" / "noun_phrases.toml"
TEXT = "The old\n  dogs ran home. They didn’t see two small cats."


def texts(pattern, text=TEXT, model="en-penn"):
    return [match.text for match in tagger.load(model).find(pattern, text)]


def test_a_match_has_its_text_lemma_place_and_words():
    first, second = tagger.load().find("ADJ+ NOUN", TEXT)
    assert repr(first) == "Match(text='old dogs', lemma='old dog', start=4, end=14)"
    assert TEXT[second.start : second.end] == second.text == "small cats"
    assert [word.tag for word in second.words] == ["JJ", "NNS"]
    assert tagger.load().find("NOUN", "") == []


@pytest.mark.parametrize("model", ["en-penn", "en-upos"])
@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("NNS", ["dogs", "cats"]),
        ('[lemma="run" & upos="VERB"] []', ["ran home"]),
        ('[feats="Number=Plur" & xpos="NN.*"]', ["dogs", "cats"]),
        ('"the"%c | "they"', ["The"]),
        ('"did" "n\'t"', ["didn’t"]),
        (". PRP", []),
    ],
)
def test_attributes(model, pattern, expected):
    assert texts(pattern, model=model) == expected


def test_a_contraction_is_matched_by_its_words(caplog):
    text = "Il parle du chat."
    [match] = tagger.load("fr").find("DET NOUN", text)
    assert match[:4] == ("du chat", "le chat", 9, 16)
    assert texts('"de" "le"', text, "fr") == texts("ADP", text, "fr") == ["du"]
    assert texts('"aux"', "Il parle aux chats.", "fr") == []
    assert 'write "à" "les"' in caplog.text


def test_a_match_reaches_across_markup_and_composed_accents_find_decomposed_ones():
    assert texts("DET ADJ NOUN", "<p>We saw an <i>old</i> house.</p>") == ["an <i>old</i> house"]
    assert texts('"café"', "A cafe\u0301.") == ["cafe\u0301"]


def test_a_long_text_is_searched_in_parts(monkeypatch):
    whole = tagger.load().find("ADJ NOUN", f"{TEXT}\n\n" * 5)
    monkeypatch.setattr("tagger.api.texts._MOST_CHARACTERS", 20)
    assert tagger.load().find("ADJ NOUN", f"{TEXT}\n\n" * 5) == whole


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "its end: expected a tag"),
        ("ADJ NOUNN+", r"character 5 \('NOUNN\+'\).* no tag NOUNN; did you mean NOUN"),
        ("noun", "did you mean NOUN"),
        ("elephant", r'write \[word="elephant"\]'),
        ('[upos="NN"]', "character 7 .* no upos NN"),
        ('[tag!="Q.*"]', "no tag Q"),
        ('[lema="a"]', "character 2 .* no attribute lema"),
        ("[lemma=run]", "character 8 .*single quotes"),
        ("[lemma=“run”]", "character 8 .* straight quotes"),
        ('[lemma="run]', "character 8 .* not closed"),
        ('[lemma="run"', "its end: expected ]"),
        ('[lemma "run"]', "character 8 .* = or !="),
        ("[NOUN]", "character 6 .* = or !="),
        ("(ADJ NOUN", r"its end: .*\)"),
        ("ADJ) NOUN", "character 4 "),
        ("* NOUN", "character 1 "),
        ("ADJ{3,1}", "character 4 .* at least m"),
        ("ADJ{a}", "character 4 .* repeat"),
        ('"a"%x', "character 4 .* %c"),
        ('"?"', "regular expression"),
        ("(([]{999}){999}){999}", "past the limit of 200"),
        ("(" * 2000 + "ADJ" + ")?" * 2000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_one_line_that_points_to_it(pattern, message):
    with pytest.raises(tagger.TaggerError, match=message) as caught:
        tagger.load().find(pattern, "")
    assert "\n" not in str(caught.value)


def test_a_regular_expression_that_backtracks_is_stopped(monkeypatch):
    monkeypatch.setattr("tagger.patterns.conditions._MOST_SECONDS", 0.01)
    with pytest.raises(tagger.TaggerError, match="on one word"):
        tagger.load().find('"(a|aa)+[bc]"', "a" * 80)


def test_a_model_with_tags_alone(toy):
    assert toy.find("DT NN", "the cat sleeps .")[0][:2] == ("the cat", None)
    for pattern, message in [('[lemma="a"]', "no lemma"), ("noun_phrase", "write your own")]:
        with pytest.raises(tagger.TaggerError, match=message):
            toy.find(pattern, "a")


def test_a_model_with_universal_tags_has_a_general_noun_phrase():
    model = tagger.train([[("el", "DET"), ("gat", "NOUN"), ("negre", "ADJ"), ("dorm", "VERB")]])
    assert [match.text for match in model.find("noun_phrase", "el gat negre dorm")] == [
        "el gat negre"
    ]


PHRASES = {
    "en": "[She] gave [her very old car] to [the two young teachers].",
    "de": "[Der sehr alte Mann] gab [dem Kind] [zwei rote Äpfel].",
    "es": "[La casa blanca] tiene [dos ventanas muy grandes].",
    "fr": "[Le petit chat noir] dort dans [une maison très ancienne].",
    "it": "[La mia vecchia casa] ha [due finestre molto grandi].",
    "nl": "[De oude man] geeft [zijn dochter] [een heel mooi boek].",
    "pt": "[A minha casa antiga] tem [duas janelas muito grandes].",
    "ru": "[Мой старый друг] купил [очень большой дом].",
    "zh": "[他]购买了[三本书]。",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_its_noun_phrase(language):
    pattern = tomllib.loads(NOUN_PHRASES.read_text("utf-8"))[language]
    parameters = tagger.load(language).parameters
    model = tagger.Tagger(dataclasses.replace(parameters, patterns={"noun_phrase": pattern}))
    marked = PHRASES[language]
    matches = model.find("noun_phrase", marked.replace("[", "").replace("]", ""))
    assert [m.text for m in matches] == [part.split("]")[0] for part in marked.split("[")[1:]]
