"""Lemmas, features and multiword tokens in the output of `tagger tag`."""

import json
from pathlib import Path

import pytest

import tagger
from tagger.formats.format import ColumnChoice
from tagger.formats.kinds import open_input
from tagger.formats.passage import Block

ROWS = """\
1 Il il PRON _ Person=3
2 parle parler VERB _ Tense=Pres
3-4 du _ _ _ _
3 de de ADP _ _
4 le le DET _ Definite=Def
5 chat chat NOUN _ Number=Sing SpaceAfter=No
6 . . PUNCT _ _
"""
TEXT = "Il parle du chat."


def as_conllu(rows):
    padded = (
        [*cells[:6], "_", "_", "_", [*cells, "_"][6]] for cells in map(str.split, rows.splitlines())
    )
    return f"# text = {TEXT}\n" + "".join("\t".join(row) + "\n" for row in padded) + "\n"


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    folder = tmp_path_factory.mktemp("french")
    (folder / "a.conllu").write_text(as_conllu(ROWS) * 30)
    tagger.train(tagger.read_corpus(folder / "a.conllu"), preset="counts").save(folder / "m")
    return folder / "m"


@pytest.fixture
def tag(run, french, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *options, stdin=TEXT: run("tag", "-m", french, *options, stdin=stdin)


@pytest.mark.parametrize("options", [[], ["--least-sure", "1"]])
def test_conllu_gets_every_column_and_the_ranges(tag, options):
    text = TEXT.replace("chat", "chien") if options else TEXT
    out = tag("--format", "conllu", *options, stdin=text).out
    expected = "# newpar\n# sent_id = 1\n" + as_conllu(ROWS)
    if options:  # What the model was trained on is never chosen, so this one has a new word.
        assert out.splitlines()[3:8] == expected.splitlines()[3:8]
    else:
        assert out == expected


def test_formats_with_offsets_keep_the_users_characters(tag):
    tokens = json.loads(tag("--format", "jsonl", "--fields", "lemma,feats").out)["tokens"]
    assert [token["text"] for token in tokens] == ["Il", "parle", "du", "chat", "."]
    assert [TEXT[t["start"] : t["end"]] for t in tokens] == [t["text"] for t in tokens]
    assert (tokens[1]["lemma"], tokens[1]["feats"]) == ("parler", "Tense=Pres")
    rows = tag("--format", "csv", "--fields", "lemma").out.splitlines()
    assert rows[0].endswith("end,lemma")
    assert rows[3:5] == ["standard input,1,du,ADP,9,11,de", "standard input,1,chat,NOUN,12,16,chat"]


def test_json_lines_have_the_words_of_a_contraction(tag):
    out = tag("--format", "jsonl", "--fields", "lemma", "--confidence", stdin=f"{TEXT} {TEXT}").out
    for line in out.splitlines():
        tokens = json.loads(line)["tokens"]
        assert ["words" in token for token in tokens] == [False, False, True, False, False]
        assert tokens[2]["words"] == [
            {"text": word, "tag": upos, "lemma": word, "confidence": pytest.approx(1, abs=0.1)}
            for word, upos in [("de", "ADP"), ("le", "DET")]
        ]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.vrt"])
def test_a_draft_has_the_words_of_a_contraction(tag, name):
    tag("--least-sure", "1", "-o", name, stdin="Il parle du chien.")
    assert tagger.read_corpus(name)[0].words == ["Il", "parle", "de", "le", "chien", "."]


def test_a_contraction_in_a_vertical_file_is_retagged_as_it_was(tag):
    out = tag("--format", "vertical").out
    assert "du\tADP" in out
    assert tag("--input", "vertical", stdin=out) == (0, out, "")


def test_a_reader_gives_the_files_own_columns_if_asked(french):
    text = "1\tAh" + "\t_" * 8 + "\n\n" + as_conllu(ROWS)
    reader = open_input("conllu", "a", text, ColumnChoice(needs_columns=True))
    columns = reader.read(Block(text), tagger.load(french).tokenizer).columns
    assert columns["lemma"] == [None, "il", "parler", "de", "le", "chat", "."]
    assert columns["contraction"] == [None, None, None, "du", "", None, None]


def test_fields_in_tables_and_records(tag):
    assert tag("--fields", "feats, lemma").out.splitlines()[1:4] == [
        "parle\tVERB\tTense=Pres\tparler", "de\tADP\t_\tde", "le\tDET\tDefinite=Def\tle",
    ]  # fmt: skip
    assert "\nparle\tVERB\tparler\n" in tag("--format", "vertical").out
    assert (
        tag("--input", "vertical", stdin="<s>\nparle\n</s>\n").out
        == "<s>\nparle\tVERB\tparler\n</s>\n"
    )
    out = tag("--input", "csv", "--fields", "lemma", stdin=f"text\n{TEXT}\n").out
    assert out.splitlines()[1].endswith(",il parler de chat .")


def test_retagging_fills_only_the_fields_that_are_named(tag):
    draft = as_conllu(
        ROWS.replace("parler", "_").replace("Tense=Pres", "_").replace(" il ", " lui ")
    )
    command = ["--input", "conllu"]
    assert tag(*command, stdin=draft).out == draft
    _, out, err = tag(*command, "--fields", "lemma,feats", stdin=draft)
    assert (out, "replaced 1 lemma;" in err) == (as_conllu(ROWS), True)
    out = tag(*command, "--fields", "lemma,feats", "--keep-tags", stdin=draft).out
    assert out == as_conllu(ROWS.replace(" il ", " lui "))


def test_a_column_that_the_model_lacks(tag):
    status, out, err = tag("--fields", "xpos")
    assert (status, out, "has no xpos" in err) == (1, "", True)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_with_dummy_heads_conllu_passes_uds_validator(run, french, tmp_path, language):
    udtools = pytest.importorskip("udtools")
    text = (
        '<doc  id="3">\nI don\'t think the commit-\ntee\'s "plan" (#2) can\'t cost $3.50.\n\n'
        "Il parle du\tchat du\u00a0voisin.Voilà du\n\n_ \u200b 🐐"
    )
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a b.txt").write_text(text, "utf-8")
    (tmp_path / "in" / "c.jsonl").write_text(json.dumps({"id": "x y", "text": text}))
    model = french if language == "fr" else "en-upos"
    run(
        "tag",
        tmp_path / "in",
        "-m",
        model,
        "--format",
        "conllu",
        "--confidence",
        "-o",
        tmp_path / "out",
    )
    paths = sorted(Path(tmp_path / "out").glob("*.conllu"))
    for path in paths:
        rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")]
        assert any("-" in row[0] for row in rows if len(row) == 10)
        for row in (row for row in rows if row[0].isdecimal()):
            row[6:8] = ("0", "root") if row[0] == "1" else ("1", "dep")
        path.write_bytes("\n".join(map("\t".join, rows)).encode())
    state = udtools.Validator(lang=language, level=2).validate_files(list(map(str, paths)))
    assert (len(paths), state.passed()) == (2, True)
