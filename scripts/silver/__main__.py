"""Fine-tune a Hugging Face encoder on a corpus, and label more text with it.

    pip install --group silver
    python -m scripts.silver gold.conllu raw.txt -o silver.conllu --held-out dev.conllu
    tagger train gold.conllu --silver silver.conllu -o my.tagger

A CoNLL-U corpus gives CoNLL-U with its UPOS, XPOS and FEATS, and `Confidence=` in MISC where the
tag's probability is under 0.9. Any other corpus gives word<TAB>tag lines. The labels are a model's.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

import tagger
from scripts.silver.teacher import UNLABELLED, Teacher
from tagger.corpora.corpus import Corpus
from tagger.formats.earlier_output import reads_as
from tagger.system.atomic import atomic_write
from tagger.system.replacing import Replaceable, check_output

SENTENCES_AT_ONCE = 2000
DOUBTFUL = 0.9

Words = tuple[str, ...]


class Label(NamedTuple):
    tag: str
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"

    def parts(self) -> list[str]:
        return [f"tag {self.tag}", f"upos {self.upos}", f"xpos {self.xpos}", *self.feats.split("|")]


def labels_of(corpus: Corpus) -> list[Label | None]:
    """One for each word of the sentences laid end to end, and None for an untagged word."""
    tags = [tag for sentence in corpus for tag in sentence.tags]
    columns = [
        [value or "_" for values in corpus.column(name) or () for value in values]
        or ["_"] * len(tags)
        for name in Label._fields[1:]
    ]
    return [Label(tag, *rest) if tag else None for tag, *rest in zip(tags, *columns, strict=True)]


def read_text(paths: Iterable[Path], kind: str, gold: Corpus) -> Iterator[Words]:
    """Running text is cut as the corpus cuts its own."""
    model = tagger.train(gold, preset="counts") if kind == "text" else None
    for path in paths:
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise tagger.TaggerError(f"{path} is not UTF-8 text; convert it first") from None
        if model:
            yield from (tuple(token.text for token in tokens) for tokens in model.tag_text(text))
        else:
            yield from (tuple(line.split()) for line in text.splitlines())


def new_sentences(text: Iterable[Words], corpora: Iterable[Corpus]) -> list[Words]:
    """Each once, and none that the corpora have, so that held-out sentences stay held out."""
    taken = {tuple(sentence.words) for corpus in corpora for sentence in corpus}
    return [words for words in dict.fromkeys(text) if words and words not in taken]


def label(
    teacher: Teacher, labels: Sequence[Label], sentences: Sequence[Sequence[str]]
) -> Iterator[list[tuple[str, Label, float]]]:
    """For each sentence, its words with their likeliest labels and the probability of the tag."""
    _, tag_of = np.unique([each.tag for each in labels], return_inverse=True)
    starts = range(0, len(sentences), SENTENCES_AT_ONCE)
    for start in tqdm(starts, desc="labelling", disable=None, leave=False):
        some = sentences[start : start + SENTENCES_AT_ONCE]
        probabilities = teacher.predict(some)
        best = probabilities.argmax(axis=1)
        confidence = probabilities.sum(axis=1, where=tag_of == tag_of[best, None])
        found = zip(best.tolist(), confidence.tolist(), strict=True)
        for words in some:
            pairs = zip(words, islice(found, len(words)), strict=True)
            yield [(word, labels[number], sure) for word, (number, sure) in pairs]


def accuracy(teacher: Teacher, labels: Sequence[Label], corpus: Corpus) -> float:
    labelled = label(teacher, labels, [sentence.words for sentence in corpus])
    right = [
        found.tag == tag
        for rows, sentence in zip(labelled, corpus, strict=True)
        for (_, found, _), tag in zip(rows, sentence.tags, strict=True)
        if tag
    ]
    return sum(right) / len(right)


def lines_of(rows: list[tuple[str, Label, float]], as_conllu: bool) -> Iterator[str]:
    for number, (word, (tag, upos, xpos, feats), confidence) in enumerate(rows, 1):
        misc = f"Confidence={confidence:.2f}" if confidence < DOUBTFUL else "_"
        conllu = (str(number), word, "_", upos, xpos, feats, "_", "_", "_", misc)
        yield "\t".join(conllu if as_conllu else (word, tag)) + "\n"
    yield "\n"


def make_silver(options: argparse.Namespace) -> None:
    earlier = Replaceable(
        "tagged text", lambda path: any(reads_as(path, f) for f in ("conllu", "tsv"))
    )
    check_output(
        options.output, [options.corpus, *options.held_out, *map(str, options.text)], earlier
    )
    gold = tagger.read_corpus(options.corpus, tagset=options.tagset, default_part="train")
    held_out = {name: tagger.read_corpus(name, tagset=options.tagset) for name in options.held_out}
    text = new_sentences(read_text(options.text, options.input, gold), [gold, *held_out.values()])
    if not text:
        raise tagger.TaggerError("the text has no sentence that the corpora lack; give other text")

    gold_labels = labels_of(gold)
    labels = sorted({each for each in gold_labels if each})
    numbers = {each: number for number, each in enumerate(labels)}
    teacher = Teacher(
        options.encoder,
        [each.parts() for each in labels],
        batch_pieces=options.batch,
        device=options.device,
        bfloat16=options.bfloat16,
        seed=options.seed,
    )
    targets = [numbers[each] if each else UNLABELLED for each in gold_labels]
    teacher.fit([sentence.words for sentence in gold], targets, options.epochs)
    for name, corpus in held_out.items():
        print(f"the encoder scores {accuracy(teacher, labels, corpus):.2%} on {name}", flush=True)

    as_conllu = all(each.tag in (each.upos, each.xpos) for each in labels)
    with atomic_write(options.output) as file:
        for rows in label(teacher, labels, text):
            file.write("".join(lines_of(rows, as_conllu)).encode())
    print(f"wrote {sum(map(len, text)):,} model-labelled tokens to {options.output}")


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m scripts.silver",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("corpus", help="tagged sentences, as for `tagger train`")
    add("text", nargs="+", type=Path, help="UTF-8 files to label")
    add("-o", "--output", required=True, type=Path)
    add("--input", choices=["text", "tokens"], default="text", help="tokens: a sentence a line")
    add("--tagset", help="as for `tagger train`")
    add("--held-out", action="append", default=[], help="a corpus to score, and to keep out")
    add("--encoder", default="FacebookAI/roberta-base", help="a name or a folder (%(default)s)")
    add("--epochs", type=int, default=2, help="passes over the corpus (%(default)s)")
    add("--batch", type=int, default=700, help="word pieces in a step (%(default)s)")
    add("--device", default="cpu", help="as PyTorch names it (%(default)s)")
    add("--bfloat16", action="store_true", help="faster where the hardware has it, else far slower")
    add("--seed", type=int, default=0)
    try:
        make_silver(parser.parse_args())
    except (tagger.TaggerError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
