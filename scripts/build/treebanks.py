"""A gold corpus that joins several treebanks follows the conventions of its main one."""

import re
from dataclasses import replace

from tagger.corpora.corpus import Corpus


def following(main_ids: str, corpus: Corpus) -> Corpus:
    """`main_ids` matches the start of each `sent_id` of the main treebank.

    The others mark other features, so theirs are dropped. They keep their lemmas only for words
    that the main treebank lacks.
    """
    is_main = [bool(o and re.match(main_ids, o.sent_id or "")) for o in corpus.origins or ()]
    main = corpus.select(i for i, each in enumerate(is_main) if each)
    settled = {(word.lower(), tag) for each in main for word, tag in zip(*each, strict=True)}

    all_columns = []
    beside = corpus.columns or (), corpus.column("lemma") or (), corpus.column("feats") or ()
    for sentence, keep, columns, lemmas, feats in zip(corpus, is_main, *beside, strict=True):
        if not keep:
            columns = {name: values for name, values in (columns or {}).items() if name != "feats"}
            # Without its features, nothing would show that a word is misspelt.
            columns["lemma"] = [
                None if (word.lower(), tag) in settled or "Typo=Yes" in (features or "") else lemma
                for word, tag, lemma, features in zip(*sentence, lemmas, feats, strict=True)
            ]
        all_columns.append(columns)
    return replace(corpus, columns=all_columns)
