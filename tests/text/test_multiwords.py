import tagger
from tagger.corpora.corpus import Corpus, TaggedSentence
from tests.text.helpers import as_written, from_written, grouped


def multiwords(batch):
    return [batch.words[first : first + count].strings for first, count in batch.multiwords]


def test_a_contraction_gives_way_to_its_words(french):
    text = "Au marché. Le prix DU vin"
    batch = french.split(text)
    assert grouped(batch) == grouped(batch, "keys") == ["À le marché .", "Le prix DE LE vin"]
    assert multiwords(batch) == [["À", "le"], ["DE", "LE"]]
    assert [text[start:end] for start, end in zip(batch.starts, batch.ends, strict=True)] == (
        ["Au", "Au", "marché", ".", "Le", "prix", "DU", "DU", "vin"]
    )
    tokens, kept = batch.as_written()
    assert grouped(tokens) == ["Au marché .", "Le prix DU vin"]
    assert kept.tolist() == [0, 2, 3, 4, 5, 6, 8]


def test_neighbours_decide_whether_a_form_is_a_contraction(french):
    assert grouped(french.split("il mange des noix")) == ["il mange des noix"]
    assert grouped(french.split("il mange <b>des noix")) == ["il mange <b> des noix"]
    assert grouped(french.split("la couleur des noix")) == ["la couleur de les noix"]


def test_an_abbreviation_is_no_contraction():
    portuguese = from_written("mora no=em+o centro")
    assert grouped(portuguese.split("no centro, no. 5")) == ["em o centro , no. 5"]


def test_clitics_are_multiword_tokens_only_where_the_corpus_says_so(french):
    assert multiwords(french.split("l'ami vient-t-il")) == []
    english = from_written(*["it+'s the cats+' toy|, is+n't it|? I can+not '|say|' 5|kg"] * 4)
    batch = english.split("Bo's dogs' bowl shouldn't's, 'we' cannot 7kg")
    assert multiwords(batch) == [
        ["Bo", "'s"],
        ["dogs", "'"],
        ["should", "n't", "'s"],
        ["can", "not"],
    ]
    assert batch.as_written() == (batch, None)


def test_tag_text_gives_a_contraction_as_one_token_with_its_first_tag():
    words, written = as_written("le prix du=de+le pain")
    sentence = TaggedSentence(words, ["DET", "NOUN", "ADP", "DET", "NOUN"])
    model = tagger.train(Corpus([sentence] * 3, written=[written] * 3), preset="counts")
    expected = [("Du", "ADP", 0, 2), ("pain", "NOUN", 3, 7), ("du", "ADP", 8, 10)]
    for [tokens] in [model.tag_text("Du pain du"), *model.tag_texts(["Du pain du"] * 3)]:
        assert [token[:4] for token in tokens] == expected
