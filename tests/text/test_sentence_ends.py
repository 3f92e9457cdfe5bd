import textwrap

import pytest

from tests.text.helpers import grouped


@pytest.mark.parametrize(
    "marked",
    [
        "Pack fruit, e.g. pears, by 6 a.m. today.|Then leave.",
        "Ask Dr. Vole or Prof. J. R. Stoat about Fig. 3.|They know.",
        '"Why?" he asked.|"Go!"|She went.|(It rained.)|Nobody cared.',
        "He left the U.S.|The U.S. Army stayed.",
        "Read a paper, e.g. The Daily Vole.",
        "it was late.|we left!|did you?",
        "Well... maybe not.",
        "1. Boil the water.",
        "Really?!|Yes.",
        "यह घर है।|वह पेड़ है।",
    ],
)
def test_the_rule(splitting, marked):
    batch = splitting.split(marked.replace("|", " "))
    found = [sentence.replace(" ", "") for sentence in grouped(batch)]
    assert found == marked.replace(" ", "").split("|")


def test_abbreviations_stay_whole_with_no_corpus(plain):
    assert grouped(plain.split("Pack fruit, e.g. pears, by 6 a.m. today. Then leave.")) == [
        "Pack fruit , e.g. pears , by 6 a.m. today .",
        "Then leave .",
    ]


def test_a_final_abbreviation_gives_up_its_stop_if_the_corpus_does(splitting, plain):
    text = "Buy pens, etc. and ink, etc."
    assert grouped(splitting.split(text)) == ["Buy pens , etc. and ink , etc ."]
    assert grouped(plain.split(text)) == ["Buy pens , etc. and ink , etc."]
    assert grouped(plain.split("Try plan B.")) == ["Try plan B ."]


def test_a_closing_quote_stays_with_its_sentence_in_chinese(chinese):
    assert grouped(chinese.split("“老师在睡觉。”“小猫也在。”")) == [
        "“ 老师 在 睡觉 。 ”",
        "“ 小猫 也 在 。 ”",
    ]


def test_ends_with_no_stop_are_learnt_from_running_text(classifying, plain):
    text = "Dear Flo, We sent figs to Al, Jo and you."
    assert grouped(classifying.split(text)) == ["Dear Flo ,", "We sent figs to Al , Jo and you ."]
    assert len(plain.split(text).lengths) == 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\t"])
def test_a_line_break_is_a_space_and_a_blank_line_an_end(classifying, line_end):
    paragraphs = ["A heading", "Dear Bo, We sent ink to Cy, Di and you. It isn't what we owe"]
    wrapped = (line_end * 2).join(line_end.join(textwrap.wrap(p, 9)) for p in paragraphs)
    apart = [sentence for p in paragraphs for sentence in grouped(classifying.split(p))]
    assert grouped(classifying.split(wrapped)) == apart
    assert len(apart) == 4
