import unicodedata

import pytest

from tests.text.helpers import from_tokens, from_written, grouped


def cut(tokenizer, text, field="words"):
    return " ".join(grouped(tokenizer.split(text), field))


@pytest.mark.parametrize(
    "item",
    [
        "https://example.org/a-b_(c)?d=1&e=2#f",
        "www.example.org/it's",
        "example.org/well-known",
        "first.last-name+tag@mail-1.example.co.uk",
        "👩‍👩‍👧‍👦",
        "👍🏽",
        "🇳🇴",
        "1️⃣",
        "❤️",
        "3/4",
        "1,000.50",
        "10:30",
        "C++",
        "#topic",
        "@someone",
        "@some_user_",
        "@_user2x",
        "@some.one",
        "@someone@example.social",
        "#covid-19",
        "#2020vision",
        "snake_case",
        "e.g.",
        "Ph.D.",
        "/usr/local/well-known.txt",
        "C:\\Users\\me",
        "1.5e-10",
        "हिन्दी",
        "soft\u00adhyphen",
    ],
)
def test_items_stay_whole_but_shed_punctuation(splitting, item):
    assert cut(splitting, f"see {item} now") == f"see {item} now"
    assert cut(splitting, f"see ({item}), '{item}' now") == f"see ( {item} ) , ' {item} ' now"


def test_an_address_leaves_the_full_stop_to_the_sentence(plain):
    text = "Try http://example.org/a. Or me@example.org."
    assert grouped(plain.split(text)) == ["Try http://example.org/a .", "Or me@example.org ."]


def test_emoji_in_a_row_are_apart(plain):
    assert cut(plain, "wow👍🏽🇳🇴🇸🇪 :-)") == "wow 👍🏽 🇳🇴 🇸🇪 :-)"


def test_words_split_as_the_corpus_splits_them(splitting):
    keeping = from_tokens("The well-fed cat doesn't pay the cats' $40 , or Bess' 5% .")
    text = "I don't want the dogs' well-known $3.50"
    assert cut(keeping, text) == text
    assert cut(splitting, text) == "I do n't want the dogs ' well - known $ 3.50"
    assert cut(splitting, "DON'T e-file Ann's") == "DO N'T e-file Ann 's"


def test_typographic_spellings_have_the_plain_keys(splitting):
    fancy = "“It’s\u00a0a café’s well‑known ﬁx”—she said… ‘no’."
    simple = "\"It's a café's well-known fix\"--she said... 'no'."
    for text in (fancy, unicodedata.normalize("NFD", fancy), "\ufeff" + simple):
        assert cut(splitting, text, "keys") == cut(splitting, simple, "keys")
        assert "".join(splitting.split(text).words) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("''Wait,'' she said, \"not yet\".", "`` Wait , '' she said , `` not yet '' ."),
        ('said:"Go!" ("now")', "said : `` Go ! '' ( `` now '' )"),
        ('a " b " c', "a `` b '' c"),
        ("„Ja“ und « oui »", "`` Ja '' und `` oui ''"),
    ],
)
def test_quotes_are_oriented(plain, text, keys):
    assert cut(plain, text, "keys") == keys


def test_brackets_and_single_quotes_find_the_corpus_spelling():
    penn = from_tokens("a -LRB- b -RRB- ` c ' d")
    assert cut(penn, "[a] 'b'", "keys") == "( a ) ` b '"
    assert cut(from_tokens("[ a ] ' b '"), "[a] 'b'", "keys") == "[ a ] ' b '"


def test_mentions_and_hashtags_shed_what_is_not_theirs(splitting):
    assert cut(splitting, "@ann's #a#b @bo.Thanks") == "@ann 's #a #b @bo . Thanks"


def test_single_quotes_are_oriented_where_they_cannot_be_apostrophes():
    tokenizer = from_tokens("\" a \" ' b '")
    assert cut(tokenizer, "‘Perhaps not,’ Ann said", "keys") == "`` Perhaps not , '' Ann said"
    assert cut(tokenizer, "'a cat' the cats' 'cats'", "keys") == "`` a cat '' the cats ' `` cats ''"
    assert cut(tokenizer, "\" a 'b' c \"", "keys") == "`` a `` b '' c ''"


def test_a_missing_space_is_mended_between_known_words(splitting):
    assert grouped(splitting.split("good.The cat.py")) == ["good .", "The cat.py"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No. 5, Art. 3 and 3 in. of it", "No. 5 , Art. 3 and 3 in. of it"),
        ("Come in. then say no. Twice", "Come in . then say no . Twice"),
        ("ask I. M. Vole", "ask I. M. Vole"),
        ("in Boston, Mass., today", "in Boston , Mass. , today"),
        ("Mr.Vole of Zorbco Inc..", "Mr. Vole of Zorbco Inc. ."),
        ("'Twas rock 'n' roll on .NET", "'Twas rock 'n' roll on .NET"),
        ("so it is.¹ But x² is not", "so it is . ¹ But x² is not"),
    ],
)
def test_marks_that_belong_to_the_word(splitting, text, expected):
    assert cut(splitting, text) == expected
    assert grouped(splitting.split_lines(text)) == [expected]


def test_a_stop_is_not_joined_across_the_end_of_a_sentence(plain):
    assert grouped(plain.split("Say no.\n\n5 did")) == ["Say no .", "5 did"]
    assert grouped(plain.split_lines("Say no.\n5 did")) == ["Say no .", "5 did"]


def test_a_dropped_g_is_looked_up_with_it():
    tokenizer = from_tokens("going to the cabin")
    assert cut(tokenizer, "goin' to the 'cabin'") == "goin' to the ' cabin '"
    assert cut(tokenizer, "goin'", "keys") == "going"


def test_an_elided_word_keeps_its_apostrophe_before_a_stop(plain):
    assert cut(plain, "'tis so, so 'tis.") == "'tis so , so 'tis ."


def test_french_clitics_and_contractions():
    french = from_written(*["l'|eau est|-il au rendez-vous aujourd'hui|."] * 3)
    assert cut(french, "L'ami vient-il aujourd'hui") == "L' ami vient -il aujourd'hui"


@pytest.mark.parametrize("name", ["chinese", "old_chinese"])
def test_chinese_is_cut_by_either_segmenter(request, name):
    batch = request.getfixturevalue(name).split("老师喜欢小猫。我们也在睡觉，你呢？")
    assert grouped(batch) == ["老师 喜欢 小猫 。", "我们 也 在 睡觉 ， 你 呢 ？"]
