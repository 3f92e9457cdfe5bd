import gc

import pytest

from tagger.api import texts


@pytest.mark.parametrize("blank_line", ["\n\n", "\r\n \r\n", " "])
def test_a_long_text_is_tagged_in_parts_to_the_same_result(toy, blank_line, monkeypatch):
    text = blank_line.join(["the cat sleeps. <i>a bird\njumped", "the dog walked.", ""] * 9)
    whole = toy.tag_text(text)
    monkeypatch.setattr(texts, "_MOST_CHARACTERS", 20)
    assert toy.tag_text(text) == whole


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_a_long_text_leaves_the_garbage_collector_as_it_was(toy, switch, monkeypatch):
    monkeypatch.setattr(texts, "_MOST_CHARACTERS", 5)
    switch()
    before = gc.isenabled()
    toy.tag_text("the cat sleeps.")
    after = gc.isenabled()
    gc.enable()
    assert after == before


@pytest.mark.parametrize(
    ("value", "cure"),
    [(float("nan"), "fillna"), (None, "fillna"), (["a"], "use tag,"), (b"a", "decode"), (3, "int")],
)
def test_what_is_not_text_gets_its_cure(toy, value, cure):
    with pytest.raises(TypeError, match=cure):
        toy.tag_text(value)
    with pytest.raises(TypeError, match=cure):
        list(toy.tag_texts(["a", value]))
