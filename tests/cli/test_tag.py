"""`tagger tag` on each kind of input and in each format."""

import json

import pytest

import tagger
from tagger.files import blocks

TEXT = "The dog barked.\nShe opened\nthe café.\n\nWe left.\n"
TAGGED = (
    "The/DT dog/NN barked/VBD ./.\nShe/PRP opened/VBD the/DT café/NN ./.\nWe/PRP left/VBD ./.\n"
)
TABLE = "The\tDT\ndog\tNN\nslept\tVBD\n.\t.\n\n"
CONLLU = """\
#
# text = The dog's 12 000 # _
1	The	the	DET	_	_	2	det	_	_
2-3	dog's	_	_	_	_	_	_	_	_
2	dog	dog	VERB	VB	Number=Sing	0	root	_	SpaceAfter=No
3	's	's	_	_	_	2	case	_	_
3.1	has	have	AUX	VBZ	_	_	_	2:x	_
4	12 000	12 000	NUM	CD	_	2	dep	_	_
5	#	#	_	_	_	2	dep	_	_
6	_	_	_	_	_	2	dep	_	_

"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tag_file(run, tmp_path):
    def tag_file(name, content, *options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return run("tag", name, *options)

    return tag_file


def refusal(outcome):
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    return outcome.err


def records(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def rows(conllu):
    return [line.split("\t") for line in conllu.splitlines() if line.split("\t")[0].isdecimal()]


@pytest.mark.parametrize(
    "text",
    [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r"), TEXT.strip(),
     TEXT.replace("\n", " \t\n")],
)  # fmt: skip
def test_text_however_it_is_saved(run, tag_file, text):
    assert tag_file("Öl 語.txt", text) == run("tag", "-", stdin=text) == (0, TAGGED, "")


@pytest.mark.parametrize("kind", ["text", "lines", "tokens", "tsv", "conllu"])
def test_empty_in_empty_out(tag_file, kind):
    assert tag_file("a", "", "--input", kind) == (0, "", "")
    status, out, err = tag_file("a", " \t\n", "--input", kind)
    assert (status, out.strip(), err) == (0, "", "")


def test_lines_and_tokens_keep_rows_aligned(run):
    text = "\nI left. You stayed.\n\n \nGood dog ."
    lengths = {"lines": [0, 6, 0, 0, 3], "tokens": [0, 4, 0, 0, 3]}
    for kind, expected in lengths.items():
        out = run("tag", "--input", kind, stdin=text).out
        assert [len(line.split()) for line in out.splitlines()] == expected


@pytest.mark.parametrize("kind", ["text", "lines", "tokens", "tsv", "conllu"])
def test_offsets_point_into_the_input(tag_file, monkeypatch, kind):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 64)
    text = {"tsv": "1\t 🐐 \n2\t1\n\n" * 9, "conllu": CONLLU * 3}.get(kind, f" 🐐  {TEXT}" * 5)
    text = text.replace("\n", "\r\n")
    found = records(tag_file("a", text, "--input", kind, "--format", "jsonl"))
    tokens = [token for record in found for token in record["tokens"]]
    assert len(tokens) >= 18
    assert [text[t["start"] : t["end"]] for t in tokens] == [t["text"] for t in tokens]
    assert [t["start"] for t in tokens] == sorted({t["start"] for t in tokens})


def test_confidence_is_the_models(run):
    text = "They can fish."
    [expected] = tagger.load().tag_text(text, confidence=True)
    sure = pytest.approx([token.confidence for token in expected], abs=6e-4)
    table = run("tag", "--confidence", stdin=text).out.split()
    assert list(map(float, table[2::3])) == sure
    [record] = records(run("tag", "--confidence", "--format", "jsonl", stdin=text))
    assert [token["confidence"] for token in record["tokens"]] == sure
    others = [[other["tag"] for other in token["alternatives"]] for token in record["tokens"]]
    assert any(others)
    assert others == [
        [tag for tag, p in token.alternatives if tag != token.tag and p >= 0.001]
        for token in expected
    ]
    conllu = run("tag", "--confidence", "--format", "conllu", stdin=text).out
    assert [float(row[9].removeprefix("Confidence=")[:5]) for row in rows(conllu)] == sure


def test_conllu_from_text(run):
    out = run("tag", "-m", "en-upos", "--format", "conllu", stdin="The\ndog.\n\nDogs").out
    assert out == (
        "# newpar\n# sent_id = 1\n# text = The dog.\n"
        "1\tThe\tthe\tDET\tDT\tDefinite=Def|PronType=Art\t_\t_\t_\t_\n"
        "2\tdog\tdog\tNOUN\tNN\tNumber=Sing\t_\t_\t_\tSpaceAfter=No\n"
        "3\t.\t.\tPUNCT\t.\t_\t_\t_\t_\t_\n\n"
        "# newpar\n# sent_id = 2\n# text = Dogs\n"
        "1\tDogs\tdog\tNOUN\tNNS\tNumber=Plur\t_\t_\t_\t_\n\n"
    )


@pytest.mark.parametrize("suffix", ["txt", "TSV", "conllu", "conll"])
def test_the_format_follows_the_output_name_and_reads_back(run, suffix):
    assert run("tag", "-o", f"a.{suffix}", stdin=TEXT) == (0, "", "")
    corpus = tagger.read_corpus(f"a.{suffix}", tagset="xpos")
    assert [f"{w}/{t}" for s in corpus for w, t in zip(*s, strict=True)] == TAGGED.split()


def test_json_in_the_output_name_means_json_lines(run, tmp_path):
    run("tag", "-o", "a.json", stdin="Dogs")
    assert json.loads((tmp_path / "a.json").read_text())["tokens"][0]["text"] == "Dogs"


def test_markup_stays_text(run):
    out = run("tag", "--input", "tokens", "--format", "html", stdin="<script>x</script>").out
    assert "<script>" not in out
    assert "&lt;script&gt;x" in out
    assert out.endswith("</html>\n")


def test_a_quoted_tab_breaks_no_column(tag_file):
    assert rows(tag_file("a.tsv", 'The\n"big\tdog"\n', "--format", "conllu").out)[1][1] == "big dog"


@pytest.mark.parametrize(("model", "column"), [("en-upos", 3), ("en-penn", 4)])
@pytest.mark.parametrize("text", [CONLLU, "\ufeff" + CONLLU.replace("\n", " \r\n").rstrip()])
def test_retagging_changes_one_column_and_no_other_byte(tag_file, model, column, text):
    status, out, err = tag_file("a.conllu", text, "-m", model)
    expected = [line.split("\t") for line in text.split("\n")]
    words = [row for row in expected if row[0].isdecimal()]
    for row, (_, tag) in zip(words, tagger.load(model).tag([w[1] for w in words]), strict=True):
        row[column] = tag
    assert (status, out) == (0, "\n".join(map("\t".join, expected)))
    assert f"replaced 1 {'UPOS' if column == 3 else 'XPOS'} tag;" in err


def test_keep_tags_fills_only_the_gaps(tag_file):
    text = CONLLU.replace("\tNUM\t", "\tCOUNT\t")
    _, out, err = tag_file("a.conllu", text, "-m", "en-upos", "--keep-tags")
    tags = [row[3] for row in rows(out)]
    assert (tags[:2], tags[3]) == (["DET", "VERB"], "COUNT")
    assert "_" not in tags
    assert err == "tagger: kept tags that the model lacks: COUNT\n"
    assert tag_file("a.tsv", "The\t_\ndog\tVB\n.\n", "--keep-tags").out.split()[1::2] == [
        "DT", "VB", ".",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "table",
    [TABLE, "The\ndog\nslept\n.", "word\ttag\n" + TABLE, "1\tThe\n2\tdog\n3\tslept\n4\t.\n",
     '"The"\t\n dog \t\nslept\t\n.\t\n\t\n', "id\ttoken\nw1\tThe\nw2\tdog\nw3\tslept\nw4\t."],
)  # fmt: skip
def test_a_token_a_line(tag_file, table):
    assert tag_file("a.tsv", table, "--format", "slash") == (0, "The/DT dog/NN slept/VBD ./.\n", "")


def test_a_header_does_not_swallow_the_word_word(tag_file):
    _, out, err = tag_file("a.tsv", "word\nThe\nword\n")
    assert out == "word\ttag\nThe\tDT\nword\tNN\n"
    assert "line 1: read 'word' as a header" in err


@pytest.mark.parametrize(
    "table",
    [
        "1\tA fine film.\n2\tToo long.\n",
        "id\treview\nr1\tGreat film\nr2\tAwful\nr3\tI slept through it\n",
        "id\treview\nr1\tGreat\nr2\tAwful\n",
        "id\treview\n1\tFine\n2\tBad\n",
        "user\treview\nann\tFine\nbob\tBad\n",
        "anna\tI loved every minute\n",
        "1\tGreat\n2\tAwful\n3\tNot bad\n",
        "Great film\t5\nToo long for me\t2\n",
        "1\t这部电影真的非常好看啊\n2\t我觉得这个故事太长了\n",
    ],
)
def test_a_table_of_texts_is_refused(tag_file, table):
    assert "--text-column" in refusal(tag_file("reviews.tsv", table))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"Tea.\nCaf\xe9.", "line 2: byte 0xe9 is not valid utf-8; name the file's"),
        ("a.txt", b"Tea.\nCaf\xc3", "line 2: byte 0xc3"),
        ("a.txt", TEXT.encode("utf-16-le"), "--encoding utf-16-le"),
        ("a.pdf", b"%PDF-1.7", "a PDF file"),
        ("a.docx", b"PK\x03\x04", "a Word"),
        ("a.txt", CONLLU, "--input conllu"),
        ("a.txt", TABLE, "--input tsv"),
        ("a.tsv", "My notes\n\n" + TABLE * 3, "line 1: 'My notes' has no tag"),
        ("a.conllu", TEXT, "line 1: CoNLL-U has 10 columns"),
    ],
)
def test_what_cannot_be_read(tag_file, name, content, cause):
    message = refusal(tag_file(name, content))
    assert message.startswith(f"tagger: {name}")
    assert cause in message


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig", "gb18030"])
def test_other_encodings(tag_file, encoding):
    assert tag_file("a.txt", TEXT.encode(encoding), "--encoding", encoding) == (0, TAGGED, "")


def test_utf_16_is_known_by_its_mark(tag_file):
    assert tag_file("a.txt", TEXT.encode("utf-16")) == (0, TAGGED, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Time flies."], "no such file or folder; to give text itself, pipe it in"),
        (["--format", "xml"], "choose from slash"),
        (["--input", "xml"], "choose from text"),
        (["--encoding", "base64"], "unknown encoding"),
        (["--format", "slash", "--confidence"], "use --format tsv"),
        (["--fields", "stem"], "choose from lemma"),
        (["--fields", "xpos", "--format", "slash"], "no place for xpos"),
        (["--keep-tags"], "needs input with tags"),
        (["-m", "en-pen"], "en-penn"),
        (["--lexicon", "none.txt"], "none.txt: No such file"),
        (["-o", "none/a.txt"], "there is no folder none"),
        (["--jobs", "2", "--scheduler", "unused"], "give only one"),
    ],
)
def test_options_that_cannot_work(run, arguments, cause):
    assert cause in refusal(run("tag", *arguments, stdin=TEXT))


@pytest.mark.parametrize("output", ["a.txt", "./a.txt", "link.txt", "./"])
def test_the_input_is_never_overwritten(tag_file, tmp_path, output):
    (tmp_path / "link.txt").symlink_to("a.txt")
    assert "would be overwritten" in refusal(tag_file("a.txt", TEXT, "-o", output))
    assert (tmp_path / "a.txt").read_bytes() == TEXT.encode()


def test_a_late_error_leaves_the_old_output(tag_file, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 1000)
    (tmp_path / "out.txt").write_text("old/JJ")
    assert "0xff" in refusal(tag_file("a.txt", TEXT.encode() * 2000 + b"\xff", "-o", "out.txt"))
    assert (tmp_path / "out.txt").read_text() == "old/JJ"


def test_a_sentence_past_the_limit(tag_file, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 100)
    monkeypatch.setattr(blocks, "MOST_CHARACTERS", 800)
    assert tag_file("a", "dog " * 199, "--input", "tokens").out.count("dog") == 199
    message = refusal(tag_file("a", "dog " * 201, "--input", "tokens"))
    assert "line 1: a sentence of over 800 characters" in message


def test_a_tag_with_a_slash_is_not_written_as_slash(run):
    tagger.train([[("a", "N/A"), ("b", "B")]], preset="counts").save("m.tagger")
    assert "'N/A'" in refusal(run("tag", "-m", "m.tagger", stdin="a b"))
    assert run("tag", "-m", "m.tagger", "--format", "tsv", stdin="a b").out == "a\tN/A\nb\tB\n\n"


def test_a_lexicon_steers(run, tmp_path):
    (tmp_path / "words.txt").write_text("dog NNP\n")
    assert "dog/NNP" in run("tag", "--lexicon", "words.txt", stdin=TEXT).out
    (tmp_path / "words.txt").write_text("dog NNP\ncat NOUN\n")
    assert "words.txt, line 2" in refusal(run("tag", "--lexicon", "words.txt", stdin=TEXT))


@pytest.mark.parametrize("times", [1, 100])
def test_another_language_gets_one_notice(run, times):
    status, out, err = run("tag", stdin="Keçiler bahçedeki gülleri yedi.\n\n" * times)
    assert (status, out.count("gülleri/"), err.count("\n")) == (0, times, 1)
    assert "unknown to the model en-penn" in err


def test_a_small_model_expects_many_new_words(run):
    words = [
        "keçiler",
        "bahçede",
        "gülleri",
        "yedi",
        "çocuklar",
        "okulda",
        "kitap",
        "okudu",
        "ve",
        "bir",
    ]
    corpus = [[(word, "NOUN") for word in [*words, "ve", "bir"]]]
    tagger.train(corpus, preset="counts").save("small.tagger")
    text = "Kediler sokakta süt ve bir balık buldu.\n\n" * 100
    assert run("tag", "-m", "small.tagger", stdin=text).err == ""
    assert "unknown to the model" in run("tag", "-m", "small.tagger", stdin=TEXT * 100).err


@pytest.mark.parametrize("text", ["Zorblat Quuxley", "1 22 333 4.5 %", "THE DOG ATE MY HOMEWORK"])
def test_names_numbers_and_capitals_get_no_notice(run, text):
    assert run("tag", stdin=text).err == ""


def test_a_corpus_name_is_text_with_its_tags_dropped(run, nltk_corpora):
    assert run("tag", "treebank:test", "-o", "a.tsv").status == 0
    ours, gold = tagger.read_corpus("a.tsv"), tagger.read_corpus("treebank:test")
    assert [s.words for s in ours] == [s.words for s in gold]
