"""`tagger tag` with tables, concordancers' formats, further columns and compression."""

import bz2
import gzip
import json
import lzma
import re
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import pytest

import tagger
from tagger.api.spans import spans

TEXT = "The dog barked. We left.\n\nGoats & sheep"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def retag(run):
    def retag(name, content, *options):
        Path(name).write_bytes(content.encode())
        return run("tag", name, *options)

    return retag


def test_pandas_reads_csv_whole(run):
    pandas = pytest.importorskip("pandas")
    text = 'He said " =1+1 , @home -- "\n\nHi'
    Path("a.txt").write_text(text)
    assert run("tag", "a.txt", "--input", "tokens", "--confidence", "-o", "a.csv").status == 0
    table = pandas.read_csv("a.csv")
    assert list(table) == ["file", "sentence", "word", "tag", "start", "end", "confidence"]
    assert list(table.word) == ["He", "said", '"', "'=1+1", ",", "'@home", "--", '"', "Hi"]
    assert [text[a:b] for a, b in zip(table.start, table.end, strict=True)] == text.split()
    assert (set(table.file), list(table.sentence)) == ({"a.txt"}, [1] * 8 + [3])
    assert [word for s in tagger.read_corpus("a.csv") for word in s.words] == text.split()


def test_vertical_is_xml_with_a_text_for_each_file(run):
    Path("in").mkdir()
    for name, text in {"a&b.txt": TEXT, "empty.txt": "", "z.txt": "1 < 2"}.items():
        Path("in", name).write_text(text)
    assert run("tag", "in", "-o", "all.vrt").status == 0
    texts = ElementTree.fromstring(f"<corpus>{Path('all.vrt').read_text()}</corpus>")
    assert [text.get("file") for text in texts] == ["in/a&b.txt", "in/z.txt"]
    assert [text.get("id") for text in texts] == ["in_a_b_txt", "in_z_txt"]
    assert [[len(paragraph) for paragraph in text] for text in texts] == [[2, 1], [1]]
    rows = [row.split("\t") for row in texts[0][1][0].text.strip().splitlines()]
    assert [(row[:2], len(row)) for row in rows] == [
        (["Goats", "NNS"], 3), (["&", "CC"], 3), (["sheep", "NNS"], 3),
    ]  # fmt: skip


@pytest.mark.parametrize("name", ["a.vrt", "a.tsv"])
def test_markup_passes_through_a_vertical_file(retag, name):
    content = (
        '<text id="a">\n<s>\nWe\t{}\tx\n&amp;\t{}\tx\nthey\t{}\tx\n<g/>\n.\t.\tx\n</s>\n</text>\n'
    )
    status, out, err = retag(name, content.format("NN", "_", "PRP"))
    assert (status, out) == (0, content.format("PRP", "CC", "PRP"))
    assert "replaced 1 tag;" in err
    assert retag(name, content.format(*"___") * 2, "--format", "slash").out.count("\n") == 2


def test_only_what_a_spreadsheet_would_run_gets_an_apostrophe(run):
    words = ["-", "--", "---", "+", "=", "@", "-1+1", "--A1", "=-", "'-"]
    run("tag", "--input", "tokens", "-o", "a.csv", stdin=" ".join(words))
    cells = [line.split(",")[2] for line in Path("a.csv").read_text().splitlines()[1:]]
    assert cells == words[:6] + [f"'{word}" for word in words[6:]]
    assert tagger.read_corpus("a.csv")[0].words == words


@pytest.mark.parametrize("output", ["all.vrt", "out/"])
def test_vertical_ids_are_plain_and_unique(run, output):
    Path("in").mkdir()
    for name in "a b.txt", "a-b.txt", "語.txt", "文.txt":
        Path("in", name).write_text("Hi")
    Path("in/c.csv").write_text("id,text\n7,Hi\n7,Hi\n7_2,Hi\n,Hi\né-1,Hi\n", "utf-8")
    assert run("tag", "in", "--format", "vertical", "-o", output).status == 0
    written = "".join(path.read_text("utf-8") for path in Path().rglob("*.vrt"))
    ids = [text.get("id") for text in ElementTree.fromstring(f"<all>{written}</all>")]
    assert len(set(ids)) == 9
    assert all(re.fullmatch("[A-Za-z0-9_]+", each) for each in ids)


def test_vertical_says_where_there_was_no_space(run):
    out = run("tag", "--format", "vertical", stdin="Don't stop, Jo").out
    firsts = [line.split("\t")[0] for line in out.splitlines()[3:-3]]
    assert firsts == ["Do", "<g/>", "n't", "stop", "<g/>", ",", "Jo"]
    conllu = run("tag", "--input", "vertical", "--format", "conllu", stdin=out).out
    assert "# text = Don't stop, Jo\n" in conllu
    assert run("tag", "--input", "conllu", "--format", "vertical", stdin=conllu).out == out


def test_new_conllu_has_composed_accents(run):
    out = run("tag", "--format", "conllu", stdin="The cafe\u0301's open.").out
    assert "# text = The café's open." in out
    assert unicodedata.is_normalized("NFC", out)


@pytest.mark.parametrize("suffix", ["vrt", "conllu"])
def test_retagging_our_own_output_changes_nothing(run, suffix):
    text = (
        '<doc id="3">It was <i>her</i> commit-\ntee, _not_ a **big** gar\xad\nden &amp; shed.</doc>'
        "\n\nWe don&#39;t \u200b know 2 * 3 or a _ here."
    )
    run("tag", "-o", f"a.{suffix}", stdin=text)
    assert run("tag", f"a.{suffix}") == (0, Path(f"a.{suffix}").read_text("utf-8"), "")
    assert run("tag", f"a.{suffix}", "--keep-tags").out == Path(f"a.{suffix}").read_text("utf-8")


def test_tokens_are_words_alone(run):
    assert run("tag", "--format", "tokens", stdin=TEXT).out == (
        "The dog barked .\nWe left .\nGoats & sheep\n"
    )
    assert "no place for lemma" in run("tag", "--format", "tokens", "--fields", "lemma").err


def test_underscore(run, retag):
    out = run("tag", "--format", "underscore", stdin="The dog barked.").out
    assert out == "The_DT dog_NN barked_VBD ._.\n"
    assert retag("a.txt", out.replace("VBD", "NN"), "--input", "underscore").out == out


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("Dogs/NNS bark/VBP ./.\n", "slash"),
        ("Dogs_NNS bark_VBP ._.\n", "underscore"),
        ("der/art hund/sub bellt/ver\n" * 3, "slash"),
        ("(S (NNS Dogs) (VBP bark) (. .))", "trees"),
        ("Dogs NNS B-NP\nbark VBP B-VP\n. . O\n", "tsv"),
        ("<s>\nDogs\nbark\n.\n</s>\n", "vertical"),
    ],
)
def test_a_tagged_file_is_not_taken_for_prose(retag, content, kind):
    status, _, err = retag("a.txt", content)
    assert (status, f"add --input {kind}" in err) == (1, True)
    out = retag("a.txt", content, "--input", kind, "--format", "jsonl").out
    assert len(json.loads(out.splitlines()[0])["tokens"]) == 3


@pytest.mark.parametrize(
    "text",
    [
        "N/A",
        "and/or he/she",
        "1/2 3/4 5/8",
        "my_file your_file",
        "GO TO BED\nCOME IN NOW\nTALK TO ME",
        "<p>\nHi",
    ],
)
def test_prose_is_not_taken_for_a_tagged_file(retag, text):
    assert retag("a.txt", text).status == 0


@pytest.mark.parametrize("separator", "\t,;")
def test_retagging_a_table_changes_its_tags_and_no_other_byte(retag, separator):
    rows = ["id|word|lemma|pos|entity", '1|"The"| the |{}|O', "2|dog|dog|{}|B-PET", "||||", ""]
    content = "\ufeff" + "\r\n".join(rows).replace("|", separator)
    if separator == "\t":
        content = content.replace("id", "# checked\r\nid").replace("\n2", "\n# a note\r\n2")
    name = "a.tsv" if separator == "\t" else "a.csv"
    status, out, err = retag(name, content.format("", "VB"))
    assert (status, out) == (0, content.format("DT", "NN"))
    assert "replaced 1 tag;" in err
    assert retag(name, content.format("_", "VB"), "--keep-tags").out == content.format("DT", "VB")


def test_what_a_table_has_no_column_for_is_added(retag):
    out = retag("a.tsv", "word\tupos\nThe\tDET\ndog\n", "--confidence").out
    rows = [line.split("\t") for line in out.splitlines()]
    assert [row[:3] for row in rows] == [
        ["word", "upos", "xpos"], ["The", "DET", "DT"], ["dog", "", "NN"],
    ]  # fmt: skip
    assert (rows[0][3], 0.9 < float(rows[1][3]) <= 1) == ("confidence", True)
    assert retag("a.tsv", "The\tthe\ndog\tdog\n", "--tag-column", "3").out == (
        "The\tthe\tDT\ndog\tdog\tNN\n"
    )


def test_our_own_confidence_column_is_replaced(run, retag):
    out = run("tag", "--confidence", stdin=TEXT).out
    assert retag("a.tsv", out.replace("\t1.000", "\t0.500"), "--confidence") == (0, out, "")


def test_words_may_have_spaces(retag):
    words = ["Việt Nam", "xây dựng", "nhà máy điện hạt nhân", "."]
    for rows in words, [f"{n}\t{word}" for n, word in enumerate(words, 1)]:
        out = retag("a.tsv", "\n".join(rows)).out
        assert [line.rpartition("\t")[0] for line in out.splitlines()] == rows


def test_conllu_plus_is_retagged_by_its_header(retag):
    content = "# global.columns = ID FORM XPOS LEMMA NE\n1\tDogs\t{}\tdog\tO\n\n"
    assert retag("a.conllu", content.format("_")).out == content.format("NNS")
    assert "no column 'upos'" in retag("a.conllu", content.format("_"), "-m", "en-upos").err


def test_sentence_ids_differ_across_a_folder(run):
    Path("in/sub").mkdir(parents=True)
    for name in "a b.txt", "sub/a b.txt":
        Path("in", name).write_text("We left.")
    run("tag", "in", "--format", "conllu", "-o", "out/")
    assert [origin.sent_id for origin in tagger.read_corpus("out", tagset="xpos").origins] == [
        "a%20b.txt-1", "sub:a%20b.txt-1",
    ]  # fmt: skip


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression_in_and_out(run, suffix, module):
    Path(f"a.txt.{suffix}").write_bytes(module.compress(TEXT.encode()))
    expected = run("tag", "--format", "tsv", stdin=TEXT).out.encode()
    assert run("tag", f"a.txt.{suffix}", "-o", f"b.tsv.{suffix}").status == 0
    assert run("tag", f"a.txt.{suffix}", "--format", "tsv", "-o", "out/").status == 0
    for name in f"b.tsv.{suffix}", f"out/a.tsv.{suffix}":
        assert module.decompress(Path(name).read_bytes()) == expected
    assert "skipped 1 file" in run("tag", f"a.txt.{suffix}", "--format", "tsv", "-o", "out/").err


@pytest.mark.parametrize("name", ["a.xlsx", "a.PDF", "a.txt.zst", "a.xml"])
def test_a_name_that_promises_another_format_is_refused(run, name):
    status, _, err = run("tag", "-o", name, stdin=TEXT)
    assert (status, "cannot be written" in err, Path(name).exists()) == (1, True, False)


def test_a_token_with_white_space_stays_one_token(run):
    text = '<doc id="3">\nThe commit-\ntee met.'
    words = [token.rpartition("/")[0] for token in run("tag", stdin=text).out.split()]
    assert words == ['<doc_id="3">', "The", "commit-tee", "met", "."]


def test_spans_in_json_lines(run):
    chunks = [("The", "B-NP"), ("dog", "I-NP"), ("slept", "B-VP"), (".", "O")]
    tagger.train([chunks] * 3, preset="counts").save("chunks.tagger")
    text = "The dog slept.\n\nThe\ndog slept."
    out = run("tag", "-m", "chunks.tagger", "--format", "jsonl", stdin=text).out
    expected = tagger.load("chunks.tagger").tag_text(text)
    assert [json.loads(line)["spans"] for line in out.splitlines()] == [
        [span._asdict() for span in spans(sentence)] for sentence in expected
    ]
    record = run("tag", "-m", "chunks.tagger", "--input", "jsonl", stdin=json.dumps({"text": text}))
    assert json.loads(record.out)["spans"][2] == {
        "type": "NP", "text": "The dog", "start": 16, "end": 23, "token_start": 4, "token_end": 6,
    }  # fmt: skip


SURE, UNSURE = "The dog is in the house .", "Zorp blicks frell glorping wugs ."


@pytest.mark.parametrize("format_", ["slash", "tsv", "csv", "conllu", "vertical", "jsonl"])
def test_least_sure_writes_a_sentence_as_it_would_be_alone(run, format_):
    command = ["tag", "--format", format_]
    text = f"{UNSURE}\n\n{SURE} {SURE}\n\n{UNSURE}"
    assert run(*command, "--least-sure", "1", stdin=text).out == run(*command, stdin=UNSURE).out


@pytest.mark.parametrize("suffix", ["conllu", "tsv", "vrt"])
def test_least_sure_keeps_the_rows_of_its_input(run, suffix):
    run("tag", "--input", "tokens", "-o", f"a.{suffix}", stdin=f"{SURE}\n{UNSURE}\n{SURE}")
    status, out, _ = run("tag", f"a.{suffix}", "--least-sure", "1")
    assert (status, "Zorp" in out, "house" in out) == (0, True, False)
    assert out in Path(f"a.{suffix}").read_text()
    assert "writes one file" in run("tag", f"a.{suffix}", "--least-sure", "1", "-o", "out/").err
