"""Corpora from folders and from Python lists, and their parts."""

import pytest

from tagger import TaggerError, read_corpus
from tagger.corpora.corpus import Corpus, TaggedSentence, as_corpus
from tests.formats.samples import as_slash, as_table


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def numbered(numbers):
    return [[("goat", "NN"), (str(number), "CD")] for number in numbers]


def numbers_in(source):
    return [int(sentence.words[1]) for sentence in read_corpus(source)]


def test_every_unreadable_file_is_named(tmp_path):
    fill(tmp_path, {"a.tsv": as_table(), "b.tsv": b"caf\xe9\tNN", "c.mrg": "(S (NN a)"})
    with pytest.raises(TaggerError, match=r"2 files.*\n.*b\.tsv, line 1.*\n.*c\.mrg, line 1"):
        read_corpus(tmp_path)


def test_files_in_two_tagsets_are_refused(tmp_path):
    fill(tmp_path, {"a.tsv": as_table(), "b.txt": "the/DET goat/NOUN\n" * 10})
    with pytest.raises(TaggerError, match=r"b\.txt: in another tagset.*\(DET NOUN\)"):
        read_corpus(tmp_path)
    with pytest.raises(TaggerError, match="one tagset"):
        Corpus.join(read_corpus(tmp_path / name) for name in ("a.tsv", "b.txt"))


def test_parts_are_cut_by_document(tmp_path):
    fill(tmp_path, {f"{n:02}.txt": as_slash(numbered([n])) for n in range(21)})
    assert numbers_in(f"{tmp_path}:dev") == [8, 18]
    assert numbers_in(f"{tmp_path}:test") == [9, 19]
    assert numbers_in(f"{tmp_path}:train") == [*range(8), *range(10, 18), 20]


@pytest.mark.parametrize("size", [10, 57, 2345])
def test_one_file_is_cut_by_blocks_of_sentences(tmp_path, size):
    path = fill(tmp_path, {"a.txt": as_slash(numbered(range(size)))}) / "a.txt"
    train, dev, test = (numbers_in(f"{path}:{part}") for part in ("train", "dev", "test"))
    assert sorted(train + dev + test) == numbers_in(path) == list(range(size))
    assert 0.08 * size <= len(dev) == len(test) <= 0.1 * size


@pytest.mark.parametrize("source", ["nowhere.tsv", "brown:validation", ""])
def test_a_missing_corpus(source):
    with pytest.raises(TaggerError, match="no such file, folder or corpus"):
        read_corpus(source)


def test_a_file_comes_before_a_corpus_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(fill(tmp_path, {"brown": as_slash(numbered([5]))}))
    assert numbers_in("brown") == [5]


@pytest.mark.parametrize(
    "sentence",
    [
        [("a", "DT"), ("goat", "NN")],
        [("a", "DT"), ("*", "-NONE-"), ("goat", "NN")],
        (["a", "goat"], ["DT", "NN"]),
        TaggedSentence(("a", "goat"), ("DT", "NN")),
    ],
)
def test_sentences_from_python(sentence):
    assert list(as_corpus([sentence, []])) == [(["a", "goat"], ["DT", "NN"])]


@pytest.mark.parametrize("outer", [list, tuple])
@pytest.mark.parametrize("inner", [list, tuple])
def test_a_sentence_of_two_words_has_the_form_of_the_rest(outer, inner):
    corpus = [(["Thanks", "!"], ["NNS", "."]), (["We", "won", "."], ["PRP", "VBD", "."])]
    assert list(as_corpus(outer(map(inner, sentence)) for sentence in corpus)) == corpus
    if (outer, inner) != (tuple, list):  # Those brackets always mean (words, tags).
        pairs = (outer(map(inner, zip(*sentence, strict=True))) for sentence in corpus)
        assert list(as_corpus(pairs)) == corpus


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ([(("Thanks", "!"), ("NNS", "."))], "could be"),
        ([[["Thanks", "!"], ["NNS", "."]]], "could be"),
        ([[("Hi", "UH")], (["Hi"], ["UH"])], "sentence 1 is a list of .* but sentence 2 is"),
    ],
)
def test_a_corpus_of_no_one_form_is_refused(corpus, message):
    with pytest.raises(TaggerError, match=message):
        as_corpus(corpus)


@pytest.mark.parametrize(
    "sentence", ["a/DT", ["an", "ox"], [("a", 1)], [("", "DT")], (["a", "b", "c"], ["DT"]), None]
)
def test_a_malformed_sentence_is_named(sentence):
    with pytest.raises(TaggerError, match="sentence 2"):
        as_corpus([[("a", "DT")], sentence])
