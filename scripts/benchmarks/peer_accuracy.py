"""The peers' accuracy on the test parts, from gold tokens."""

from scripts.benchmarks.corpora import NAMES, percent_right, split, words_of
from scripts.benchmarks.peers import PEERS
from scripts.benchmarks.timing import print_table

# Their cost grows with the square of the number of tags, and Brown has 443.
TOO_SLOW = {("brown", "NLTK HMM"), ("brown", "CRFsuite")}


def cell(name: str, peer: str, quick: bool) -> str:
    if (name, peer) in TOO_SLOW:
        return "–"
    tag_sents, test = PEERS[peer](split(name, "train", quick)), split(name, "test", quick)
    return f"{percent_right(tag_sents(words_of(test)), test):.2f}"


def run(quick: bool) -> None:
    rows = ([name, *(cell(name, peer, quick) for peer in PEERS)] for name in NAMES)
    print_table("Peers' accuracy on the test parts, %", ["corpus", *PEERS], rows)
