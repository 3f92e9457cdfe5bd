"""Learn a corpus's conventions."""

from collections.abc import Sequence

from tagger.text.conventions import Conventions
from tagger.text.sentences import WrittenSentence


def learn_conventions(
    sentences: Sequence[Sequence[str]], written: Sequence[WrittenSentence | None] | None = None
) -> Conventions:
    words = {word for sentence in sentences for word in sentence}
    return Conventions(tuple(sorted(words & {"n't", "'s", "'m", "'re", "'ve", "'ll", "'d"})))
