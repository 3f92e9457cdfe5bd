import pytest

import tagger

# Model-labelled. The columns are form, lemma, UPOS, XPOS, features and, if any, MISC.
_ROWS = """
# sent_id = cats-1
# text = The cats slept.
The the DET DT Definite=Def|PronType=Art
cats cat NOUN NNS Number=Plur
slept sleep VERB VBD Tense=Past SpaceAfter=No
. . PUNCT . _

# sent_id = dog-2
# text = The dog barks.
The the DET DT Definite=Def|PronType=Art
dog dog NOUN NN Number=Sing
barks bark VERB VBZ Tense=Pres SpaceAfter=No
. . PUNCT . _
"""


@pytest.fixture(scope="session")
def sample(pytestconfig):
    return tagger.read_corpus(pytestconfig.rootpath / "data" / "sample.tsv")


@pytest.fixture(scope="session")
def counts(sample):
    """One HMM, which has seen the first 32 of the sample's 42 sentences."""
    return tagger.train(sample[:32], preset="counts")


@pytest.fixture(scope="session")
def treebank(tmp_path_factory):
    """treebank({"old": "new"}) is the path of a CoNLL-U file of two sentences, with edits."""

    def treebank(edits=None):
        lines, number = [], 0
        for line in _ROWS.lstrip().splitlines():
            if line.startswith("#") or not line:
                number = 0
            else:
                number += 1
                cells = [*line.split(), "_"]
                line = "\t".join([str(number), *cells[:5], "_", "_", "_", cells[5]])
            lines.append(line)
        text = "\n".join(lines) + "\n\n"
        for old, new in (edits or {}).items():
            text = text.replace(old, new)
        path = tmp_path_factory.mktemp("treebank") / "pets.conllu"
        path.write_text(text, encoding="utf-8")
        return path

    return treebank


@pytest.fixture(scope="session")
def pets(treebank):
    """A model of that file, with lemmas, UPOS, XPOS and features."""
    return tagger.train(tagger.read_corpus(treebank()), preset="counts")
