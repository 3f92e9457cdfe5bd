import csv
import io
import json
from pathlib import Path

import pytest

import tagger
from tagger.formats.listings import Alignment
from tagger.pages.labels import width

TEXT = "The old dog slept. Two old\ndogs didn’t bark at the new cat, which was a small cat."
FRENCH = """\
1	Il	il	PRON	_	Person=3	_	_	_	_
2	parle	parler	VERB	_	_	_	_	_	_
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	_	_	_	_
4	le	le	DET	_	_	_	_	_	_
5	vieux	vieux	ADJ	_	_	_	_	_	_
6	château	own-lemma	NOUN	_	_	_	_	_	SpaceAfter=No
7	.	.	PUNCT	_	_	_	_	_	_

"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT, "utf-8")


@pytest.fixture
def rows(run):
    def rows(*arguments, err="", **options):
        outcome = run("find", *arguments, "--format", "csv", **options)
        assert (outcome.status, outcome.err) == (0, err)
        return list(csv.reader(io.StringIO(outcome.out)))

    return rows


def test_a_concordance_has_context_from_its_own_sentence(rows):
    assert rows("ADJ NOUN", "a.txt", "--context", 2) == [
        ["file", "sentence", "left", "match", "right"],
        ["a.txt", "1", "The", "old dog", "slept."],
        ["a.txt", "2", "Two", "old dogs", "didn’t"],
        ["a.txt", "2", "at the", "new cat", ", which"],
        ["a.txt", "2", "was a", "small cat", "."],
    ]


def test_counts_are_commonest_first_and_per_million_words(rows):
    size = sum(map(len, tagger.load().tag_text(TEXT)))
    assert rows("ADJ NOUN", "a.txt", "--count", "lemma")[:3] == [
        ["lemma", "count", "per_million"],
        ["old dog", "2", str(round(2e6 / size, 2))],
        ["new cat", "1", str(round(1e6 / size, 2))],
    ]
    counted = rows("PART", "--count", "word", stdin="I don't know. <b>You</b> don’t care.")
    assert [row[:2] for row in counted[1:]] == [["n't", "2"]]


@pytest.mark.parametrize("jobs", [1, 2])
def test_blocks_files_and_workers_give_what_the_library_finds(rows, monkeypatch, jobs):
    monkeypatch.setattr("tagger.files.blocks.BLOCK_CHARACTERS", 200)
    text = f"{TEXT}\n\n" * 30
    Path("b.txt").write_text(text, "utf-8")
    found = rows("noun_phrase", "b.txt", "a.txt", "--jobs", jobs)[1:]
    expected = tagger.load().find("noun_phrase", text + TEXT)
    assert [row[3] for row in found] == [match.text for match in expected]
    assert {(row[0], int(row[1])) for row in found} == {
        *(("b.txt", number) for number in range(1, 61)),
        *(("a.txt", number) for number in (1, 2)),
    }


def test_matches_are_aligned_whatever_the_width_of_the_letters(run):
    Path("中文.txt").write_text("我 cafe\u0301 cat.\n\n" + "很长" * 40 + " \x1b cat", "utf-8")
    lines = run("find", '"cat"', "a.txt", "中文.txt", "-m", "en-penn").out.splitlines()
    assert len(lines) == 4
    assert len({width(line.partition("│ cat │")[0]) for line in lines}) == 1
    assert "\x1b" not in lines[-1]


@pytest.mark.parametrize("screen", [60, 80, 200])
def test_a_concordance_fits_a_terminal(screen):
    place, context, match = Alignment.of(["novels/emma.txt"], 5, screen)
    assert 55 < place + 2 * context + match + 7 <= screen


def test_the_suffix_chooses_the_format_and_text_stays_text(run):
    Path("a.txt").write_text("=1+1 dogs <script>x</script>")
    for suffix in ("csv", "jsonl", "html"):
        assert run("find", '"dogs"', "a.txt", "-o", f"out.{suffix}").status == 0
    assert Path("out.csv").read_text().splitlines()[1].startswith("a.txt,1,'=1+1,dogs,")
    assert json.loads(Path("out.jsonl").read_text())["left"] == "=1+1"
    assert "&lt;script&gt;x" in Path("out.html").read_text("utf-8")


@pytest.mark.parametrize("own", ["\nMy notes.\n", "file,sentence,left,match,right,sense\n"])
def test_a_file_with_the_users_own_work_is_kept(run, own):
    Path("out.csv").write_text(own)
    assert run("find", "NOUN", "a.txt", "-o", "out.csv").status == 1
    assert Path("out.csv").read_text() == own


def test_a_folder_gets_a_result_for_each_file(run):
    Path("b.txt").write_text("Nothing.")
    assert run("find", "ADJ", "a.txt", "b.txt", "--count", "word", "-o", "out/").status == 0
    assert Path("out/a.txt").read_text().splitlines()[1].split()[:2] == ["old", "2"]
    assert Path("out/b.txt").read_text().split() == ["word", "count", "per_million"]


def test_a_tagged_file_is_searched_by_its_own_columns(rows):
    Path("a.conllu").write_text(FRENCH * 9, "utf-8")
    assert rows("DET ADJ NOUN", "a.conllu")[1][2:] == ["Il parle", "du vieux château", "."]
    assert rows("NOUN", "a.conllu", "--count", "lemma")[1][:2] == ["own-lemma", "9"]
    assert rows('[feats!="_"]', "a.conllu", "--count", "word")[1:] == [["Il", "9", "142857.14"]]


def test_a_tagged_file_gets_the_noun_phrase_of_its_own_language(run, monkeypatch):
    patterns = {"fr": (("noun_phrase", "ADJ NOUN"),)}
    monkeypatch.setattr("tagger.files.search._patterns_of", patterns.get)
    Path("a.conllu").write_text(FRENCH * 9, "utf-8")
    assert "│ vieux château │" in run("find", "noun_phrase", "a.conllu").out
    assert "│ du vieux château │" in run("find", "noun_phrase", "a.conllu", "-m", "en").out


def test_a_tagged_file_may_have_tags_that_the_model_lacks(run, rows):
    Path("a.tsv").write_text("The\tAT\ndogs\tVB\n\n")
    assert rows("AT VB", "a.tsv")[1][3] == "The dogs"
    assert "like the input, has no tag QQ" in run("find", "AT QQ", "a.tsv").err
    assert "has no lemma" in run("find", "AT", "a.tsv", "--count", "lemma").err


def test_records_are_named_and_each_has_its_language(rows):
    Path("r.csv").write_text(
        "id,text\n"
        "x,Wir waren gestern im Garten. Dort steht jetzt ein neues Haus.\n"
        "y,\n"
        "z,We have been living in this old house for many years.\n"
    )
    found = rows("DET ADJ NOUN", "r.csv", "-m", "auto", "--context", 0)
    assert found == [
        ["file", "record", "sentence", "language", "left", "match", "right"],
        ["r.csv", "x", "2", "de", "", "ein neues Haus", ""],
        ["r.csv", "z", "1", "en", "", "this old house", ""],
    ]
    counted = rows("noun_phrase", "r.csv", "-m", "auto", "--count", "lemma")
    assert ["en", "this old house", "1", "83333.33"] in counted


@pytest.mark.parametrize("count", [[], ["--count", "lemma"]])
@pytest.mark.parametrize("kind", ["text", "lines", "conllu", "jsonl"])
def test_empty_input_has_no_matches(rows, kind, count):
    assert len(rows("NOUN", "--input", kind, *count, stdin="")) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("NOUNN a.txt", "character 1"),
        ("NNS a.txt -m auto", "-m auto has no tag NNS"),
        ("NOUN a.txt --count tag", "word or lemma"),
        ("NOUN a.txt -o out.conllu", "cannot be written as conllu"),
    ],
)
def test_a_mistake_is_one_line(run, arguments, message):
    status, out, err = run("find", *arguments.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
