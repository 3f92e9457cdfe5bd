"""One small corpus, model-labelled, in each format that is read."""

_LINES = """\
The/DT café/NN opens/VBZ at/IN 9/CD ./.
She/PRP said/VBD ,/, "/`` add/VB 3/4/CD of/IN it/PRP "/'' ./.
Room/NN #/# 12/CD is/VBZ cold/JJ ./.
The/DT goats/NNS ate/VBD the/DT roses/NNS ./.
"""
SENTENCES = [[tuple(t.rsplit("/", 1)) for t in line.split()] for line in _LINES.splitlines()]


def as_slash(sentences=SENTENCES):
    return "".join(" ".join(f"{word}/{tag}" for word, tag in s) + "\n" for s in sentences)


def as_table(row="{word}\t{tag}", gap="", sentences=SENTENCES):
    lines = []
    for number, sentence in enumerate(sentences, 1):
        for index, (word, tag) in enumerate(sentence, 1):
            quoted = '"' + word.replace('"', '""') + '"'
            cells = {"word": word, "tag": tag, "quoted": quoted, "lemma": word.lower()}
            lines.append(row.format(index=index, sentence=number, **cells))
        lines += [] if gap is None else [gap]
    return "\n".join(lines) + "\n"


def as_conllu(sentences=SENTENCES):
    return as_table("{index}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t_", sentences=sentences)


def as_vertical(sentences=SENTENCES):
    rows = (as_table("{word}\t{tag}\t{lemma}", None, [sentence]) for sentence in sentences)
    return '<text id="a">\n' + "".join(f"<s>\n{each}</s>\n" for each in rows) + "</text>\n"


def as_trees(sentences=SENTENCES):
    leaves = ("\n".join(f"  ({tag} {word})" for word, tag in s) for s in sentences)
    return "".join(f"( (S\n{each} ))\n" for each in leaves)


FILES = {"a.txt": as_slash(), "a.tsv": as_table(), "a.conllu": as_conllu(), "a.mrg": as_trees()}
MORE_FILES = {
    "a.vrt": as_vertical(),
    "a_b.txt": as_table("{word}_{tag} ", "\0").replace("\n", "").replace("\0", "\n"),
}
