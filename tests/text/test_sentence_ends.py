import textwrap

import pytest

from tagger.text.conventions import Conventions
from tagger.text.shapes import Shape
from tagger.text.tokenizer import Tokenizer
from tests.text.helpers import grouped

# A bar marks each end. It stands for a space, unless it follows a line break.
MARKED = [
    "Pack fruit, e.g. pears, by 6 a.m. today.|Then leave.",
    "Ask Dr. Vole or Prof. J. R. Stoat about Fig. 3.|They know.",
    "Maj. Vole, Adm. Stoat and the Rt. Hon. Mrs. Shrew came.",
    "He left the U.S.|The U.S. Army stayed.",
    "Read a paper, e.g. The Daily Vole.",
    "Bring pens, ink, etc.|Zorb has none.",
    "It was 6 ft.|Zorb ate a fig.|Zorb came in.|Zorb said no.",
    "it was late.|we left!|did you?",
    "Well... maybe not.",
    "He waited . . . and waited.",
    "Really?!|Yes.",
    "Alas! he had left Yahoo! by then.",
    "Good job! 😍|The next is due.",
    "यह घर है।|वह पेड़ है।",
    # Dialogue
    '"Why?" he asked.|"Go!"|She went.|(It rained.)|Nobody cared.',
    '"Why?" Zorb asked.|"Go!" Mr. Vole said.|"Where?" I whispered.',
    '"Why?"|Nobody answered.|"Go!"|Zorb went out.',
    '"Why?" Zorb sighed.|"Go!" Prof. Vole wheezed, and sat.|"No!" Zorb Vole huffed crossly.',
    '"Why?" Zorb asked him.|"Go!"|Zorb turned to the door.|"Go."|Zorb sighed.',
    "‘Why?’ Zorb sniffed.|‘Go!’|They went.",
    "“But I thought—”|“You did not.”",
    # Footnotes and Markdown
    "It is so.[1][2]|Some deny it.¹|Few care.",
    "**Take care.**|It is *hot.*|_Go!_|She went.",
    "> The quotation goes\n> on here.",
    "## 3. The plan\n|We have none.",
    "Plans\n|=====\n|We have none.",
    # Lists
    "1. Boil the water.|2. Add the tea.",
    "IV. The results",
    "Buy:\n|- two pears\n|- a loaf that is\n  not stale\n|- milk",
    "Steps:\n|1. Boil it\n|2. Drain it",
    "(a) one thing\n|(b) another",
    "• one thing\n|• another",
    # Wrapped lines that only look like items
    "It ended in\n1945.|Then peace - of a kind\n- came to all\n12.|It held.",
]


def assert_ends(tokenizer, marked):
    batch = tokenizer.split(marked.replace("\n|", "\n").replace("|", " "))
    found = [sentence.replace(" ", "") for sentence in grouped(batch)]
    assert found == "".join(marked.split()).split("|")


@pytest.mark.parametrize("marked", MARKED)
def test_the_rule(splitting, marked):
    assert_ends(splitting, marked)


@pytest.mark.parametrize("marked", MARKED)
def test_what_is_learnt_from_web_text_spares_other_prose(ewt, marked):
    assert_ends(ewt, marked)


@pytest.mark.parametrize("mark", ["!", "?", "?!", "."])
@pytest.mark.parametrize("word", ["Nobody", "The", "John"])
def test_a_missing_space_hides_no_end(ewt, mark, word):
    assert grouped(ewt.split(f"It broke{mark}{word} cared.")) == [
        f"It broke {mark}",
        f"{word} cared .",
    ]


def test_a_name_with_a_mark_inside_is_no_end(ewt):
    assert len(ewt.split("We use Yahoo!Mail now.").lengths) == 1


def test_the_numbers_in_model_files_never_change():
    assert " ".join(shape.name for shape in map(Shape, range(len(Shape)))) == (
        "NOTHING LOWER UNKNOWN_LOWER STARTER CAPITALISED NAME UNKNOWN_NAME CAPITALS CASELESS "
        "NUMBER ADDRESS EMOTICON INITIAL ABBREVIATION DOTTED TITLE FULL_STOP OTHER_STOP WIDE_STOP "
        "ELLIPSIS COMMA COLON DASH OPENER CLOSER LONE_QUOTE RULE SYMBOL"
    )
    tokenizer = Tokenizer(Conventions(cues=("so", ".", "we", "went")), {})
    features, _ = tokenizer.end_examples("it is so. We went 5 km")
    assert features[0].tolist() == [
        1296111, 1317509, 406662, 1587240, 123014, 312203, 616470, 1577453, 1375487, 1393371,
        1269452, 530590, 908879, 1975394, 2078958, 1180787, 773374,
    ]  # fmt: skip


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
