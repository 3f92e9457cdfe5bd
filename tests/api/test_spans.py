from itertools import product

import pytest

from tagger.api import TaggedText, Token
from tagger.api.spans import Span, find_spans, marks_spans, spans
from tagger.system.errors import TaggerError


def test_every_short_tag_sequence_has_seqevals_spans():
    from seqeval.metrics.sequence_labeling import get_entities

    for length in range(6):
        for tags in product(["O", "B-NP", "I-NP", "B-NP-SBJ", "I-NP-SBJ"], repeat=length):
            expected = [(kind, first, last + 1) for kind, first, last in get_entities(list(tags))]
            assert find_spans(tags) == expected


def test_offsets_of_pairs_count_as_if_joined_by_spaces():
    pairs = [("Old", "B-NP"), ("owls", "I-NP"), ("hunt", "B-VP"), (",", "O"), ("mice", "B-NP")]
    assert spans(iter(pairs)) == [
        Span("NP", "Old owls", 0, 8, 0, 2),
        Span("VP", "hunt", 9, 13, 2, 3),
        Span("NP", "mice", 16, 20, 4, 5),
    ]


def test_tokens_keep_their_offsets_and_no_span_crosses_a_sentence_end():
    text = " Ann's\n  owl Bo"
    first = [Token("Ann", "B-NP", 1, 4), Token("'s", "I-NP", 4, 6), Token("owl", "I-NP", 9, 12)]
    found = spans(TaggedText([first, [], [Token("Bo", "I-NP", 13, 15)]]))
    assert [span.text for span in found] == ["Ann's owl", "Bo"]
    assert [text[span.start : span.end] for span in found] == ["Ann's\n  owl", "Bo"]
    assert spans(first) == found[:1]
    assert spans([]) == spans(TaggedText()) == []


def test_parts_of_speech_are_refused_by_name():
    with pytest.raises(TaggerError, match="'NN' marks no span"):
        spans([("owl", "NN")])


@pytest.mark.parametrize("given", ["an owl", ["an", "ox"], [[("an", "B-NP"), ("ox", "I-NP")]]])
def test_what_is_not_a_tagged_sentence_is_refused(given):
    with pytest.raises(TypeError, match="one sentence"):
        spans(given)


def test_which_tagsets_mark_spans():
    assert marks_spans(["O", "B-NP", "I-NP"]) and marks_spans(["I-PER"])
    assert not any(map(marks_spans, [[], ["O"], ["B-NP", "NN"], ["IN", "BE"]]))
