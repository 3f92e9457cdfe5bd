"""`tagger tag` on CSV, TSV and JSON Lines records."""

import csv
import gzip
import io
import json
import random
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest

import tagger
from tagger.files import blocks

TEXTS = ['We left, "slowly".\nThe café closed.', "", "=Dogs; cats", "Goats\teat\r\n\r\nroses"]
ROWS = [["id", "review", "stars"], *([f"r{n}", text, "007"] for n, text in enumerate(TEXTS))]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, rows, encoding="utf-8", **dialect):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return name


def load(name, **dialect):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def tokens_of(text):
    return [token for sentence in tagger.load().tag_text(text) for token in sentence]


def added(text):
    cells = [" ".join(token[column] for token in tokens_of(text)) for column in (0, 1)]
    return ["'" * cell.startswith(tuple("=+-@")) + cell for cell in cells]


@pytest.mark.parametrize(
    ("name", "encoding", "dialect"),
    [
        ("a.csv", "utf-8", {"lineterminator": "\n"}),
        ("a.csv", "utf-8-sig", {"delimiter": ";"}),
        ("a.csv", "utf-8", {"quoting": csv.QUOTE_ALL}),
        ("a.tsv", "utf-16", {"delimiter": "\t"}),
    ],
)
def test_a_record_out_for_each_record_in(run, name, encoding, dialect):
    save(name, ROWS, encoding, **dialect)
    assert run("tag", name, "--text-column", "review", "-o", f"out{name}") == (0, "", "")
    expected = [[*ROWS[0], "tokens", "tags"], *([*row, *added(row[1])] for row in ROWS[1:])]
    assert load(f"out{name}", **dialect) == expected
    assert Path(f"out{name}").read_bytes().startswith(b"\xef\xbb\xbf") == (encoding != "utf-8")


PIECES = ["dog", "7", " ", '"', ",", ";", "|", "\t", "\n", "\r\n", "é", "'", "=", "\\", "\u2028"]
DIALECTS = [
    {"delimiter": delimiter, "quoting": quoting, "lineterminator": end}
    for delimiter in ",;|\t"
    for quoting, end in [
        (csv.QUOTE_MINIMAL, "\r\n"),
        (csv.QUOTE_MINIMAL, "\n"),
        (csv.QUOTE_ALL, "\n"),
    ]
] + [{"delimiter": "\t", "quoting": csv.QUOTE_NONE, "quotechar": None}]


def awkward(rng, pieces=PIECES):
    return "".join(rng.choices(pieces, k=rng.randrange(6)))


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: repr([*dialect.values()]))
def test_any_fields_come_back(run, monkeypatch, dialect):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 500)
    rng, is_plain = random.Random(repr(dialect)), dialect["quoting"] == csv.QUOTE_NONE
    pieces = [piece for piece in PIECES if not (is_plain and piece in "\t\r\n")]
    rows = [["Name, first", "text", "c; d"]]
    rows += [[awkward(rng, pieces) for _ in range(3)] for _ in range(200)]
    name = save("a.tsv" if dialect["delimiter"] == "\t" else "a.csv", rows, **dialect)
    assert run("tag", name, "-o", f"out{name}").status == 0
    found = load(f"out{name}", **dialect)
    assert ([row[:3] for row in found], set(map(len, found))) == (rows, {5})
    assert run("tag", name, "-o", "out.jsonl").status == 0
    records = [json.loads(line) for line in Path("out.jsonl").read_bytes().splitlines()]
    assert [[record[key] for key in rows[0]] for record in records] == rows[1:]


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_any_json_comes_back(run, ensure_ascii):
    rng = random.Random(0)
    others = [1.5, 10**30, True, None, [1, "é"], {"a": {}}]
    records = [
        {"a, b": awkward(rng), "text": awkward(rng), "other": rng.choice(others)}
        for _ in range(200)
    ]
    dumps = partial(json.dumps, ensure_ascii=ensure_ascii)
    Path("a.jsonl").write_bytes("\n".join(map(dumps, records)).encode())
    found = map(json.loads, run("tag", "a.jsonl").out.split("\n")[:-1])
    assert [{key: each[key] for key in records[0]} for each in found] == records
    assert run("tag", "a.jsonl", "-o", "a.csv").status == 0
    assert [row[:3] for row in load("a.csv")[1:]] == [
        [r["a, b"], r["text"], "" if r["other"] is None else dumps(r["other"])] for r in records
    ]


def test_json_reaches_csv_as_it_was_written(run):
    Path("a.jsonl").write_text(
        r'{"a": 1.10, "b": 1e400, "c": [1.10,-0], "\ud800": "\udc00", "text": 1.0}'
    )
    assert run("tag", "a.jsonl", "-o", "a.csv").status == 0
    assert [row[:6] for row in load("a.csv")] == [
        ["a", "b", "c", r"\ud800", "text", "tokens"],
        ["1.10", "1e400", "[1.10,-0]", r"\udc00", "1.0", "1.0"],
    ]


def texts_in(outcome):
    assert outcome.status == 0
    return [json.loads(line)["text"] for line in outcome.out.splitlines()]


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        ('1\t"Dear Sir,\n\tI write."\n', ["Dear Sir,\n\tI write."]),
        ('1\t"Steps:\n1.\tMix"\n2\t"Go"\n', ["Steps:\n1.\tMix", "Go"]),
        ('1\t"Sums:\n2\tfour"\r\n', ["Sums:\n2\tfour"]),
        ('1\t"Sums:\n2\tfour"\n3\t"Say ""hi"""\n', ["Sums:\n2\tfour", 'Say "hi"']),
        ('1\t"Come\n2\tand\n3\tsee"\n4\t"Go"\n', ['"Come', "and", 'see"', '"Go"']),
        ('1\t"Come\n\n2\n3\tsee"\n', ['"Come', "", 'see"']),
        ('a\t"Come\nb\tsee"\nc\tSay "hi"\n', ['"Come', 'see"', 'Say "hi"']),
        ('r9\t"Come\nr10\tsee"\n', ['"Come', 'see"']),
        ('1\t"Go"\n2\t"Cats" sleep\n', ['"Go"', '"Cats" sleep']),
    ],
)
def test_a_tsv_file_is_either_quoted_or_not(run, rows, texts):
    Path("a.tsv").write_bytes(f"id\ttext\n{rows}".encode())
    assert texts_in(run("tag", "a.tsv", "--format", "jsonl")) == texts


def test_quotes_that_could_be_either_are_refused_with_both_cures(run):
    Path("a.tsv").write_text('id\ttext\nann\t"Come\nbob\tsee"\n')
    status, _, err = run("tag", "a.tsv")
    assert (status, "line 2: a quote opens here" in err) == (1, True)
    assert texts_in(run("tag", "a.tsv", "--input", "csv", "--format", "jsonl")) == [
        "Come\nbob\tsee"
    ]


@pytest.mark.parametrize("every", [1, 3000])
def test_stray_quotes_are_parsed_at_most_a_few_times(run, monkeypatch, every):
    def counting_reader(lines, **dialect):
        given.append(len(lines))
        return reader(lines, **dialect)

    given, reader = [], csv.reader
    monkeypatch.setattr(csv, "reader", counting_reader)
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 5000)
    monkeypatch.setattr(blocks, "MOST_CHARACTERS", 10_000)
    texts = ["Go" if n % every else '"Go' for n in range(3000)]
    rows = (f"{n}\t{text}" + "\tx" * (n % 2) for n, text in enumerate(texts, 1))
    Path("a.tsv").write_text("\n".join(["id\ttext\tnote", *rows]))
    assert texts_in(run("tag", "a.tsv", "--format", "jsonl")) == texts
    assert sum(given) < 5 * len(texts)


@pytest.mark.parametrize(
    ("content", "column", "ours"),
    [
        ("sep=;\nid;text\n1;Dogs\n", "text", "sep=;\nid;text;tokens;tags\n1;Dogs;Dogs;NNS\n"),
        ("sep=;\nDogs;a,b,c\n", "1", "sep=;\nDogs;a,b,c;Dogs;NNS\n"),
        ("Dogs;a,b,c\nDogs;d\n", "1", "Dogs;a,b,c;Dogs;NNS\nDogs;d;Dogs;NNS\n"),
        ('id, text\n"1,2", "Dogs"\n', "text", 'id, text,tokens,tags\n"1,2", "Dogs",Dogs,NNS\n'),
    ],
)
def test_the_separator(run, content, column, ours):
    Path("a.csv").write_text(content)
    assert run("tag", "a.csv", "--text-column", column).out == ours


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl"])
@pytest.mark.parametrize("draft", ["round.csv", "round.tsv"])
def test_a_draft_from_records_can_be_learnt_from(run, name, draft):
    text = "Zorp blicks frell wugs"
    contents = {"a.csv": f"id,text\nr 1,{text}", "a.tsv": f"id\ttext\nr 1\t{text}"}
    Path(name).write_text(contents.get(name, json.dumps({"id": "r 1", "text": text})))
    assert run("tag", name, "--least-sure", "1", "-o", draft).status == 0
    assert [sentence.words for sentence in tagger.read_corpus(draft)] == [text.split()]


def test_json_lines_keep_every_byte_and_gain_tokens(run):
    lines = ['{"id":1e2, "text":"We left. Hi\\ud83d\\u0000"}', '{"id": 2, "text": null}', "{}"]
    Path("a.jsonl").write_text("\ufeff" + "\n\n".join([*lines, '{"text": NaN}']), "utf-8")
    status, out, _ = run("tag", "a.jsonl")
    assert status == 0
    assert all(map(str.startswith, out.splitlines(), (line[:-1] for line in lines)))
    first, *others = map(json.loads, out.splitlines())
    assert first["tokens"][3] | {"tag": ""} == {
        "text": "Hi", "tag": "", "start": 9, "end": 11, "sentence": 2,
    }  # fmt: skip
    assert [record["tokens"] for record in others] == [[], [], []]


def test_json_lines_to_csv_and_compressed_both_ways(run):
    records = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    Path("a.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    assert run("tag", "a.jsonl.gz", "--text-column", "review", "-o", "a.csv.gz").status == 0
    text = gzip.decompress(Path("a.csv.gz").read_bytes()).decode()
    rows = list(csv.reader(io.StringIO(text, newline="")))
    assert rows[1:] == [[*row, *added(row[1])] for row in ROWS[1:]]


def test_tsv_without_quoting_or_a_header(run):
    Path("a.tsv").write_text('1\t"Dogs bark\n2\t"Cats" sleep\n3\tIt is 5"\n4\n')
    out = run("tag", "a.tsv", "--text-column", "2").out
    rows = list(csv.reader(out.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    assert [row[:2] for row in rows] == [
        ["1", '"Dogs bark'], ["2", '"Cats" sleep'], ["3", 'It is 5"'], ["4", ""],
    ]  # fmt: skip
    assert [len(row[3].split()) for row in rows] == [3, 4, 4, 0]


def test_short_rows_blank_lines_and_trailing_separators(run):
    Path("a.csv").write_text("id,Text,note\n1,Dogs\n\n2,Dogs,x,,\n3\n")
    assert run("tag", "a.csv").out == (
        "id,Text,note,tokens,tags\n1,Dogs,,Dogs,NNS\n2,Dogs,x,Dogs,NNS\n3,,,,\n"
    )


def test_the_users_own_columns_keep_their_names(run):
    _, out, err = run("tag", save("a.csv", [["text", "tags"], ["The dog slept.", "pets"]]))
    assert out.splitlines()[0] == "text,tags,tokens,tags_2"
    assert "'tags_2'" in err
    Path("a.jsonl").write_text('{"text": "Dogs", "tokens": 1}')
    assert json.loads(run("tag", "a.jsonl").out).keys() == {"text", "tokens", "tokens_2"}


def test_each_token_says_which_record_it_came_from(run):
    command = ["tag", save("a.csv", ROWS), "--text-column", "review", "--format"]
    origins = [(str(n), row[0]) for n, row in enumerate(ROWS[1:], 1) for _ in tokens_of(row[1])]
    rows = [line.split("\t") for line in run(*command, "tsv").out.splitlines() if line]
    assert [tuple(row[2:]) for row in rows] == origins
    texts = ElementTree.fromstring(f"<all>{run(*command, 'vertical').out}</all>")
    assert len(texts) == len(TEXTS)
    assert origins == [
        (text.get("record"), text.get("id"))
        for text in texts
        for sentence in text.iter("s")
        for _ in range("".join(sentence.itertext()).count("\t") // 2)
    ]
    comments = [line for line in run(*command, "conllu").out.splitlines() if "record_id" in line]
    assert [comment[-2:] for comment in comments] == ["r0", "r0", "r2", "r3", "r3"]
    assert len(run(*command, "slash").out.splitlines()) == len(TEXTS)


def test_an_empty_file_fits_with_any_columns(run):
    Path("a.csv").touch()
    assert run("tag", "a.csv", save("b.csv", [["text"], ["Dogs"]])) == (
        0, "text,tokens,tags,file\r\nDogs,Dogs,NNS,b.csv\r\n", "",
    )  # fmt: skip


def test_files_share_an_output_only_if_they_have_the_same_columns(run):
    for name, heading in ("a.csv", "id"), ("b.csv", "id"), ("c.csv", "key"):
        save(name, [[heading, "text"], ["1", "Dogs"]])
    status, _, err = run("tag", "a.csv", "b.csv", "c.csv", "-o", "all.csv")
    assert [row[-1] for row in load("all.csv")] == ["file", "a.csv", "b.csv"]
    assert (status, err.partition(";")[0]) == (
        1,
        "tagger: c.csv: its columns are not those of a.csv",
    )


@pytest.mark.parametrize(
    ("name", "content", "column", "cause"),
    [
        ("a.csv", "id,review\n1,Fine\n", "body", "no column 'body' among 'id', 'review'"),
        (
            "a.csv",
            "id,review\n1,Fine\n",
            None,
            "--text-column, by heading or number ('id', 'review')",
        ),
        ("a.csv", "Id,Review,Label\n1,Fine film,A\n2,So so,B\n", None, "--text-column"),
        ("a.jsonl", '{"id": 1, "body": "Fine"}', None, "no column 'text' among 'id', 'body'"),
        ("a.csv", "Reviews of 2020\n\nid,text\n1,Fine\n", None, "above the header row on line 3"),
        ("a.tsv", "Reviews\nid\ttext\n1\tFine\n", None, "above the header row on line 2"),
        ("a.csv", 'id,text\n1,"Fine\n2,Long\n', None, "line 2: a quoted cell is not closed"),
        ("a.csv", "id,text\n1,Fine, but long\n", None, "line 2: '1,Fine, but long' has 3 cells"),
        ("a.jsonl", '{"text": "Fine"}\n{"text": "Lo', None, "line 2: "),
        ("a.json", '[\n{"text": "Fine"}\n]', None, "not a JSON object"),
        ("a.jsonl", '{"text": ["Fine"]}', None, "is not a string"),
        ("a.txt", '{"text": "Fine"}', None, "add --input jsonl"),
        ("a.txt", "id,text\n", "text", "add --input csv"),
    ],
)
def test_what_cannot_be_read_names_its_cause(run, name, content, column, cause):
    Path(name).write_text(content)
    status, _, err = run("tag", name, *["--text-column", column] * bool(column))
    assert (status, err.count("\n")) == (1, 1)
    assert cause in err
