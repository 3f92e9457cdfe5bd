"""Build bundled models and their fact sheets: python -m scripts.build DATA [CODE]..."""

import argparse
import tomllib
from dataclasses import replace
from pathlib import Path

import tagger
from scripts.build.fact_sheets import fact_sheet
from scripts.build.languages import LICENCE, LISTS, Language, read_languages
from scripts.build.masking import masked
from scripts.build.posts import with_posts
from scripts.build.treebanks import MainTreebank
from tagger.api.bundled import PRETRAINED
from tagger.corpora.corpus import Corpus
from tagger.corpora.dictionary import as_dictionary
from tagger.system.startup import tune_own_process
from tagger.text.lists import read_lists
from tagger.training.sources import sources_of
from tagger.training.train import TrainingOptions, train_on


def build(language: Language, data: Path) -> tagger.Tagger:
    gold = masked(tagger.read_corpus(language.gold_path(data)))
    # Where each sentence stood is of no use here, and takes much memory.
    parts = (
        replace(tagger.read_corpus(path), origins=None) for path in language.silver_paths(data)
    )
    silver = Corpus.join(parts)
    if language.main_ids:
        main = MainTreebank(language.main_ids, gold)
        gold = main.gold(language.converts_features)
        silver = main.silver(silver) if language.converts_features else silver
    if language.made_up_posts:
        silver = with_posts(silver, language.made_up_posts)
    dictionary = as_dictionary(language.dictionary_path(data), gold)
    lists = read_lists(path) if (path := LISTS / f"{language.code}.toml").exists() else None

    sources = sources_of(gold, silver, language.gold_weight)
    parameters = train_on(sources, TrainingOptions(progress=True), dictionary, lists)
    noun_phrases = tomllib.loads((LISTS / "noun_phrases.toml").read_text("utf-8"))
    patterns = {"noun_phrase": noun_phrases[language.code]}
    return tagger.Tagger(
        replace(parameters, language=language.code, licence=LICENCE, patterns=patterns)
    )


def main() -> None:
    languages = read_languages()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with SOURCES.tsv and one for each CODE")
    parser.add_argument("codes", nargs="*", metavar="CODE", help="by default, every language")
    parser.add_argument("-o", "--output", type=Path, default=PRETRAINED, metavar="FOLDER")
    arguments = parser.parse_args()
    if unknown := set(arguments.codes) - languages.keys():
        parser.error(f"languages.toml has no {min(unknown)}")

    tune_own_process()
    for code in arguments.codes or languages:
        model, path = build(languages[code], arguments.data), arguments.output / f"{code}.tagger"
        model.save(path)
        sheet = fact_sheet(languages[code], model, arguments.data)
        path.with_suffix(".md").write_text(sheet, "utf-8")
        print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
