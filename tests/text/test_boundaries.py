"""Words that a segmenter finds, and words that a user's lexicon keeps whole."""

import pickle
import random

import pytest

from tagger.text.keys import MARKUP
from tagger.text.tokenizer import Tokenizer
from tagger.text.whole_words import WholeWords
from tests.text.helpers import grouped, longest_match


def cut(tokenizer, text, field="words"):
    return " | ".join(grouped(tokenizer.split(text), field))


def keeping(tokenizer, *words, **options):
    return Tokenizer(tokenizer.conventions, tokenizer.vocabulary, whole_words=words, **options)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("请访问https://example.org/a，好", "请 访问 https://example.org/a ， 好"),
        ("www.example.org了解详情", "www.example.org 了解 详 情"),
        ("见https://example.org/wiki/中国人。", "见 https://example.org/wiki/中国人 。"),
        ("问ann@example.org了解", "问 ann@example.org 了解"),
        ("有３．５个ＡＢ１２和3.5%", "有 ３．５ 个 ＡＢ１２ 和 3.5 %"),
        ('<a title="中国人">小猫</a>', '<a title="中国人"> 小猫 </a>'),
        ("好!你呢?好……好；好。好", "好 ! | 你 呢 ? | 好 …… 好 ； 好 。 | 好"),
        ("问：“好吗？”“好。”（好。）好", "问 ： “ 好 吗 ？ ” | “ 好 。 ” | （ 好 。 ） | 好"),
        ("好。《中国》好？！好", "好 。 | 《 中国 》 好 ？ ！ | 好"),
    ],
)
def test_text_without_spaces(chinese, text, words):
    assert cut(chinese, text) == words


def test_quotes_and_emphasis_without_spaces(chinese):
    assert (
        cut(chinese, "问：“好”，**小猫**好", "keys") == f"问 : `` 好 '' , {MARKUP} 小猫 {MARKUP} 好"
    )


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_line_break_inside_a_word(chinese, end):
    text = f"中{end}国{end}小猫"
    assert chinese.split(text).words == [f"中{end}国", "小猫"]
    assert cut(chinese, text, "keys") == "中国 小猫"
    assert grouped(chinese.split_lines(text)) == ["中", "国", "小猫"]
    assert cut(chinese, f"中{end}{end}国") == "中 | 国"


def test_a_lexicon_overrules_either_segmenter(chinese, old_chinese):
    words = "天安门", "国人", "卡拉OK", "猫"
    for tokenizer in keeping(chinese, *words, segment=longest_match), keeping(old_chinese, *words):
        copy = pickle.loads(pickle.dumps(tokenizer))
        assert cut(copy, "天安门中国人喜欢卡拉OK小猫") == "天安门 中 国人 喜欢 卡拉OK 小猫"


def test_a_lexicon_word_is_one_token_between_spaces(splitting, french):
    tokenizer = keeping(splitting, "Wi-Fi", "Yahoo!", "New York", "cannot", "o'er-due")
    text = '"Wi-Fi\'s" Wi-Fis at Yahoo!, (New York) New Yorker Cannot O’er-due.'
    assert tokenizer.split(text).words == [
        *['"', "Wi-Fi", "'s", '"', "Wi", "-", "Fis", "at", "Yahoo!", ",", "(", "New York", ")"],
        *["New", "Yorker", "Cannot", "O’er-due", "."],
    ]
    assert cut(keeping(french, "du"), "du au") == "du à le"


def test_entries_are_found_longest_from_the_left():
    rng = random.Random(0)
    for _ in range(50):
        words = {"".join(rng.choices("天安门", k=rng.randint(2, 4))) for _ in range(5)}
        text, expected, start = "".join(rng.choices("天安门", k=30)), [], 0
        while start < len(text):
            size = max((len(word) for word in words if text.startswith(word, start)), default=0)
            expected += [(start, start + size)] if size else []
            start += size or 1
        assert list(WholeWords(words).spans(text)) == expected
