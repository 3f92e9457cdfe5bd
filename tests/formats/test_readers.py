"""Corpus files as people save them: the clean result, or a message that names the cause."""

import gzip

import pytest

from tagger import read_corpus
from tagger.corpora.corpus import MAX_TAGS
from tests.formats import samples
from tests.formats.samples import SENTENCES, as_conllu, as_slash, as_table, as_vertical

FILES = samples.FILES | samples.MORE_FILES
WAYS_TO_SAVE = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "blank lines around": lambda text: f"\n\n{text}\n \n\n",
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("name", FILES)
def test_ways_to_save(read, caplog, name, way):
    assert read(f"Öl 語 {name}", WAYS_TO_SAVE[way](FILES[name])) == SENTENCES
    assert not caplog.messages


@pytest.mark.parametrize("name", FILES)
def test_the_content_shows_the_format(read, name):
    assert read("corpus", FILES[name]) == SENTENCES


@pytest.mark.parametrize("name", FILES)
def test_files_joined_end_to_end(read, name):
    assert read(name, 2 * ("\ufeff" + FILES[name])) == 2 * SENTENCES


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", FILES)
def test_another_encoding_is_refused_until_it_is_named(read, refusal, name, encoding):
    content = FILES[name].encode(encoding)
    assert f"--encoding {encoding.removesuffix('-be')}" in refusal(name, content)
    assert read(name, content, encoding=encoding) == SENTENCES


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
@pytest.mark.parametrize("named", ["utf-8", "cp1252"])
def test_a_byte_order_mark_decides(read, encoding, named):
    assert read("a.tsv", ("\ufeff" + as_table()).encode(encoding), encoding=named) == SENTENCES


def test_a_bad_byte_is_placed_even_far_into_a_file(refusal):
    assert "line 20001: byte 0xe9" in refusal("a.tsv", b"the\tDT\n" * 20_000 + b"caf\xe9\tNN\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"%PDF-1.7\n", "PDF"), (b"PK\x03\x04\x14", "Word"), (b"\xd0\xcf\x11\xe0", "Word"),
     (b"{\\rtf1 a/DT}", "RTF"), (gzip.compress(b"a/DT", mtime=0), "gzip")],
)  # fmt: skip
def test_documents_are_named(refusal, content, cause):
    assert cause in refusal("a.txt", content)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("content", ["", " \t\n", "\ufeff"])
def test_an_empty_corpus(refusal, name, content):
    assert "no tagged sentences" in refusal(name, content)


def test_untagged_text(refusal):
    assert "no tags found" in refusal("a.txt", "Goats eat roses.\nThey also eat shirts and hats.\n")


def test_traces_are_dropped(read):
    tree = "( (S (NP (-NONE- *)) (VP (VB Stir) (ADVP (RB well)))) (. .) )"
    stir = [[("Stir", "VB"), ("well", "RB"), (".", ".")]]
    assert read("a.mrg", tree + "\n( (S (-NONE- *T*-1)) )") == stir
    assert read("a.txt", "*/-NONE- Stir/VB well/RB ./.") == stir
    assert read("a.tsv", "*\t-NONE-\nStir\tVB\nwell\tRB\n.\t.") == stir


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mrg", "(S (NN a))\n(S (NN b)\n(S (NN c))", "line 2: this tree is never closed"),
        ("a.mrg", "(S (NN a))\n(S (NN b)))", "line 2: a ) closes nothing"),
        ("a.mrg", "(S (NN a)\n goat (NN b))", "line 2: 'goat' has no tag"),
        ("a.txt", "a/DT goat/NN\nthe/DT goat eats/VBZ", "line 2: 'goat' is not word/tag"),
        ("a.conllu", as_conllu() + "1\tgoat\tNOUN\n", "line 33: CoNLL-U has 10 columns"),
        ("a.conllu", as_conllu().replace("2\tcafé", "b\tcafé"), "line 2: 'b' is not a word number"),
        ("a.conllu", as_conllu().replace("café", ""), "line 2: the word is missing"),
    ],
)
def test_a_broken_line_is_named(refusal, name, content, cause):
    assert cause in refusal(name, content)


def test_slashes_in_words(read):
    brown = [[("Sunday", "NR-TL"), ("--", "--"), ("3/4", "CD")]]
    assert read("ca01", "\tSunday/nr-tl --/-- 3/4/cd") == brown
    assert read("a.pos", "1\\/2/CD //SYM") == [[("1/2", "CD"), ("/", "SYM")]]
    assert read("a.mrg", "(S (CD 1\\/2))") == [[("1/2", "CD")]]


def test_chunk_brackets_are_not_words(read):
    content = "=====\n[ The/DT goat/NN ]\nate/VBD ./.\n\n[ It/PRP ]\nslept/VBD ./.\n"
    assert as_slash(read("a.pos", content)) == "The/DT goat/NN ate/VBD ./.\nIt/PRP slept/VBD ./.\n"


def test_conllu_gives_only_real_words(read, tmp_path):
    rows = ["1-2|don't|_|_|_", "1|do|_|AUX|VB", "2|n't|_|PART|RB", "2.1|pay|_|VERB|VB"]
    rows += ["3|12 000|_|NUM|CD", "4|#|_|SYM|NN", "5|_|_|SYM|NFP", "6|now|_|_|_"]
    content = "#\n# text = don't 12 000 # _ now\n"
    content += "".join(row.replace("|", "\t") + "\t_" * 5 + "\n" for row in rows)
    words = ["do", "n't", "12 000", "#", "_", "now"]
    for tagset, tags in [(None, "AUX PART NUM SYM SYM"), ("xpos", "VB RB CD NN NFP")]:
        expected = list(zip(words, [*tags.split(), None], strict=True))
        assert read("a.conllu", content, tagset=tagset) == [expected]
    [written] = read_corpus(tmp_path / "a.conllu").written
    assert [written.text[start:end] for start, end in written.spans] == words
    assert written.multiwords == [(0, 2)]


def test_conllu_without_the_column_points_to_the_other(refusal):
    assert "try --tagset upos" in refusal("a.conllu", as_conllu(), tagset="xpos")


TABLES = {
    "header": "word\ttag\n" + as_table(),
    "spreadsheet header": "Token\tPOS tag\n" + as_table(gap="\t"),
    "header again": "word\ttag\n" + as_table(gap="\nword\ttag"),
    "padded": as_table("  {word} \t {tag} "),
    "quoted": as_table('{quoted}\t"{tag}"', gap='""\t""'),
    "extra column": as_table("{word}\t{tag}\tchecked"),
    "lemmas between": "word\tlemma\tpos\n" + as_table("{word}\t{lemma}\t{tag}"),
    "a label before the tags": "word\tlabel\tpos\n" + as_table("{word}\tO\t{tag}"),
    "document marks": "-DOCSTART- -X- -X- O\n\n" + as_table("{word} {tag} O O"),
    "numbered": as_table("{index}\t{word}\t{tag}"),
    "empty trailing cells": as_table("{word}\t{tag}\t\t", gap="\t\t\t"),
    "swapped, with a header": "tag\tword\n" + as_table("{tag}\t{word}"),
    "sentence numbers": "sent_id\tword\tpos\n" + as_table("{sentence}\t{word}\t{tag}", gap=None),
    "comments": "# checked twice\n" + as_table(),
    "comments above the header": "# checked twice\nword\ttag\n" + as_table(),
    "commas": as_table('{quoted},"{tag}"', gap=","),
    "semicolons": "word;tag\n" + as_table("{quoted};{tag}", gap=";"),
    "Excel's first line": "sep=;\nword;tag\n" + as_table("{quoted};{tag}", gap=";"),
    "Excel's first line alone": "sep=;\n" + as_table("{quoted};{tag}", gap=";"),
    "spaces": as_table("{word:10} {tag}"),
}


@pytest.mark.parametrize("kind", TABLES)
def test_tables(read, kind):
    assert read("a.tsv", TABLES[kind]) == SENTENCES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("My corpus\n\n" + as_table(), "line 1: 'My corpus' has no tag"),
        ("My corpus\nword\ttag\n" + as_table(), "line 1: this stands above the header"),
        (as_table("{tag}\t{word}"), "line 1: words and tags seem to be swapped"),
        (as_table().replace("opens\tVBZ", "opens"), "line 3: 'opens' has no tag"),
        (as_table().replace("opens\tVBZ", "opens VBZ"), "line 3: 'opens VBZ' has no tag"),
        (as_table().replace("opens\tVBZ", "\tVBZ"), "line 3: 'VBZ' has no word"),
        (as_table().replace("opens\tVBZ", "VBZ\topens"), "line 3: 'opens' is unlike the other"),
        (as_table() + "Total\t28\n", "line 33: '28' is unlike the other tags"),
        (as_table().replace("\tJJ", "\tJ\u200bJ"), "line 23: the tag"),
        ("sentence\ttag\n" + as_table("{sentence}\t{tag}"), "line 1: 'tag' is unlike the other"),
        ("Wort\tWortart\n" + as_table(), "line 1: 'Wortart' is unlike the other tags"),
        ("word\tlabel\n" + as_table(), "no column of tags among 'word', 'label'; name one"),
        ('word,tag\na,DT\n"\n",SPACE\n', "line 3: '\"' has a line break in a cell"),
        (as_table("{word}\t{lemma}"), "line 1: the tags repeat the words"),
        (as_table("{word}\t{tag}\n"), "line 2: every row is followed by a blank one"),
        ("1\tA fine film.\n2\tToo long for me.\n3\tI slept well.\n", "line 1: this is not a token"),
    ],
)
def test_a_table_is_never_misread(refusal, content, cause):
    assert cause in refusal("a.tsv", content)


def test_the_tagset_chooses_among_named_columns(read, refusal):
    content = "word,upos,xpos\n" + as_table('{quoted},X,"{tag}"')
    assert read("a.csv", content, tagset="xpos") == SENTENCES
    assert {tag for sentence in read("a.csv", content) for _, tag in sentence} == {"X"}
    assert "--tag-column" in refusal("a.csv", content.replace("xpos", "other"), tagset="xpos")


def test_unnamed_columns_get_a_notice(read, caplog):
    content = as_table("{word} {tag} B-NP")
    assert read("a.txt", content) == SENTENCES
    assert "took number 2 for the tags; --tag-column" in caplog.text
    assert read("a.txt", content, tag_column=3)[0][0] == ("The", "B-NP")


ONTONOTES = "doc/a 0 {index} {word} {tag} * - - - - * -"
CONLL_2009 = "{index}\t{word}\t{lemma}\t{lemma}\t{tag}\t{tag}" + "\t_" * 8


@pytest.mark.parametrize(
    ("content", "word", "tag"),
    [
        (f"#begin document (doc/a); part 000\n{as_table(ONTONOTES)}#end document\n", 4, 5),
        (as_table(CONLL_2009), 2, 5),
        (as_table("{word}\t{lemma}\t{tag}"), None, 3),
        (as_table("w{index}\t{word}\t{tag}"), 2, None),
        (as_table("{tag}\t{word}"), 2, 1),
        ("Klasse;Lemma;Wort\n" + as_table("{tag};x;{quoted}"), "wort", "Klasse"),
    ],
    ids=["OntoNotes", "CoNLL-2009", "lemmas between", "ids", "swapped", "headings"],
)
def test_other_layouts_need_their_columns_named(read, refusal, content, word, tag):
    if word != "wort":
        assert "--tag-column" in refusal("a.conll", content)
    assert read("a.conll", content, word_column=word, tag_column=tag) == SENTENCES


@pytest.mark.parametrize("column", ["chunk", "0", "3"])
def test_a_missing_column_lists_those_there_are(refusal, column):
    assert "among 'word', 'tag'" in refusal("a.tsv", "word\ttag\n" + as_table(), tag_column=column)


@pytest.mark.parametrize(
    ("columns", "row"),
    [
        (
            "ID FORM UPOS LEMMA XPOS FEATS HEAD DEPREL DEPS MISC",
            "{index} {word} {tag} x" + " _" * 6,
        ),
        (
            "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC NER",
            "{index} {word} x {tag}" + " _" * 7,
        ),
        ("UPOS FORM", "{tag} {word}"),
    ],
)
def test_conllu_plus_follows_its_header(read, columns, row):
    content = f"# global.columns = {columns}\n" + as_table(row.replace(" ", "\t"))
    assert read("a.conllu", content) == read("a", content) == SENTENCES


def test_markup_is_no_word(read):
    content = as_vertical().replace("\n.", "\n<g/>\n.").replace("café", "caf&#233;")
    assert read("a.txt", '<?xml version="1.0"?>\n' + content) == SENTENCES


def test_sent_ends_a_sentence_where_nothing_else_does(read):
    content = as_table("{word}\t{tag}\t{lemma}", gap=None).replace("\t.\t", "\tSENT\t")
    assert list(map(len, read("a.txt", content))) == list(map(len, SENTENCES))


@pytest.mark.parametrize(
    "content",
    [
        as_vertical(),
        as_table("{word}\t{tag}\t{lemma}"),
        "lemma\tword\ttag\n" + as_table("{lemma}\t{word}\t{tag}"),
        as_table("{index}\t{word}\t{lemma}\t{tag}" + "\t_" * 6),
    ],
)
def test_lemmas_are_read(tmp_path, content):
    (tmp_path / "a").write_bytes(content.encode())
    lemmas = read_corpus(tmp_path / "a").column("lemma")
    assert list(map(list, lemmas)) == [[word.lower() for word, _ in s] for s in SENTENCES]


@pytest.mark.parametrize(
    "name", ["[城南/ns 图书馆/n]nt", "[城南/ns 图书馆/n]/nt", "[[城南/ns]/ns 图书馆/n]/nt"]
)
def test_the_peoples_daily_corpus(read, name):
    content = f"19980101-01-001-001/m {name} [/w 今天/t ]/w"
    assert as_slash(read("a.txt", content)) == "城南/ns 图书馆/n [/w 今天/t ]/w\n"


def test_a_table_that_lost_its_blank_rows(refusal):
    content = as_table(gap=None, sentences=20 * SENTENCES)
    assert "no sentence ends are marked; put a blank row" in refusal("a.tsv", content)


def test_the_advice_on_encodings_names_several(refusal):
    message = refusal("a.txt", "今天/t 下雨/v".encode("gbk"))
    assert "gb18030 for simplified Chinese" in message
    assert "cp1251 for Russian" in message


def test_words_without_tags_are_read_only_if_allowed(read, refusal):
    content = "今天 下雨 。\n\n好\n"
    expected = [[("今天", None), ("下雨", None), ("。", None)], [("好", None)]]
    assert read("a.txt", content, allow_untagged=True) == expected
    assert "no tags found" in refusal("a.txt", content)
    assert read("a.txt", as_slash(), allow_untagged=True) == SENTENCES


def test_spacing_gives_back_the_text_where_it_is_marked(tmp_path):
    def written(*sentences):
        rows = (row.split() for sentence in sentences for row in [*sentence.split("|"), ""])
        lines = (
            "\t".join([*r[:2], *"_X_____", r[2]]) if len(r) == 3 else " ".join(r) for r in rows
        )
        (tmp_path / "a.conllu").write_text("\n".join(lines), "utf-8")
        return read_corpus(tmp_path / "a.conllu").written

    unmarked = "1-2 du _|1 de _|2 le _|3 thé _|4 ! _"
    marked = unmarked.replace("thé _", "thé SpaceAfter=No")
    assert written(unmarked) is None
    first, second = written(marked, unmarked)
    assert (first.text, first.spans) == ("du thé!", [(0, 2), (0, 2), (3, 6), (6, 7)])
    assert (second.text, second.multiwords, second.has_spacing) == ("du thé !", [(0, 2)], True)
    found = written(f"# text = du thé!|{marked}", marked, unmarked)
    assert [sentence.has_spacing for sentence in found] == [True, True, False]


@pytest.mark.parametrize("slip", ["Noun", "NOUN.", "ＮＯＵＮ"])
def test_a_slip_is_named(read, caplog, slip):
    read("a.tsv", "the\tDET\ngoat\tNOUN\neats\tVERB\n\n" * 10 + f"roses\t{slip}\n")
    assert f"line 41: the tag {slip!r} is likely a slip for 'NOUN'" in caplog.text


def test_the_limit_on_tags(read, refusal):
    rows = [f"{side}{n}\tT{n}\n" for n in range(MAX_TAGS + 1) for side in "ab"]
    assert len(read("a.tsv", "".join(rows[:-2]))[0]) == 2 * MAX_TAGS
    assert "limit is 5,000; the likely cause is swapped" in refusal("a.tsv", "".join(rows))
