import pytest

import tagger
from tagger import TaggerError
from tagger.corpora.lexicon import read_user_lexicon

TAGS = ("NN", "VB", "MD", "NNP", ",", "#")


@pytest.fixture
def lexicon(tmp_path):
    parameters = tagger.train([[("a", tag) for tag in TAGS]], smoothing="add-k").parameters

    def lexicon(content):
        (tmp_path / "words.txt").write_bytes(content.encode())
        return read_user_lexicon(tmp_path / "words.txt", parameters).tags

    return lexicon


@pytest.mark.parametrize(
    "content",
    [
        "can MD NN\ncafé NN\n",
        "can\tMD\tNN\ncafé\tNN\t\n",
        "\ufeffcan\tMD NN \r\n\r\ncafé\tNN",
        "can MD, NN\ncafé NN",
        "can, MD, NN\ncafé; NN",
        "can\tMD|NN\ncafé\tNN",
        "word,tags\ncan,MD,NN\ncafé,NN,\n",
        'word;tags\ncan;"MD NN"\ncafé;NN\n',
        'Word\tTag\n"can"\t"MD"\ncafé\tNN\ncan\tNN\ncan\tMD\n',
        "# My words\n#\n  can   MD NN\ncafé NN",
    ],
)
def test_ways_to_write_it(lexicon, content):
    assert lexicon(content) == {"can": ["MD", "NN"], "café": ["NN"]}


def test_separators_can_be_words_and_tags(lexicon):
    entries = {",": [","], ";": [","], "#": ["#"], '"': [","], "New York": ["NNP"]}
    assert lexicon(', ,\n; ,\n# #\n" ,\nNew York\tNNP') == entries


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("fish vb", "the model has no tag 'vb'; did you mean VB?"),
        ("fish NN VERB_", "the model has no tag 'VERB_'"),
        ("\tNN\tVB", "'NN\\tVB' has no word"),
    ],
)
def test_a_bad_line_is_named(lexicon, line, problem):
    with pytest.raises(TaggerError) as caught:
        lexicon(f"can MD\n\n{line}\n")
    assert f"words.txt, line 3: {problem}" in str(caught.value)


def test_a_word_alone_has_its_tag_left_open(lexicon):
    assert lexicon("Wi-Fi\ncan MD\n") == {"Wi-Fi": None, "can": ["MD"]}


def test_a_jieba_dictionary_is_taken_as_it_is(lexicon, caplog):
    entries = lexicon(
        "云计算 5\n天安门 20 ns\n台中\n凯特琳 nz\nEdu Trust认证 2000\n今天天气 0\n北京 9 NNP\n"
    )
    open_words = ["云计算", "天安门", "台中", "凯特琳", "Edu Trust认证"]
    assert entries == dict.fromkeys(open_words) | {"北京": ["NNP"]}
    [notice] = caplog.messages
    assert "the tags ns, nz" in notice


def test_a_slip_in_a_tag_is_still_an_error_beside_a_chinese_word(lexicon):
    with pytest.raises(TaggerError, match="line 1: the model has no tag 'NNQ'"):
        lexicon("天安门 NNQ\n")
