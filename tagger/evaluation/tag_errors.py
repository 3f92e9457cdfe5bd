"""A wrong tag, with where it stands in the corpus and the words around it."""

from dataclasses import dataclass

import numpy as np

from tagger.evaluation.predictions import Predictions

_CONTEXT_WORDS = 15  # on each side
_CONTEXT_CHARACTERS = 200


@dataclass(frozen=True)
class TagError:
    """`file` and `line` are None for sentences that came from no file.

    `line` is also None for a corpus that NLTK reads for us, since it counts no lines.
    """

    file: str | None
    line: int | None
    sent_id: str | None
    word: str
    gold: str
    predicted: str
    confidence: float
    known: bool
    # `before + word + after` is the sentence, as it was written if the corpus has that.
    before: str
    after: str


def tag_error(tagged: Predictions, token: int) -> TagError:
    sentence = int(np.searchsorted(tagged.offsets, token, side="right")) - 1
    start, stop = tagged.offsets[sentence : sentence + 2].tolist()
    words, index = tagged.words[start:stop], token - start
    first, last = max(0, index - _CONTEXT_WORDS), min(len(words) - 1, index + _CONTEXT_WORDS)
    origin, written = tagged.origins[sentence], tagged.written[sentence]

    # The "de" of French "du" is not in the text, so its sentence is quoted word by word.
    if written and written.text[slice(*written.spans[index])] == words[index]:
        before = written.text[written.spans[first][0] : written.spans[index][0]]
        after = written.text[written.spans[index][1] : written.spans[last][1]]
    else:
        before = "".join(f"{word} " for word in words[first:index])
        after = "".join(f" {word}" for word in words[index + 1 : last + 1])
    if first > 0 or len(before) > _CONTEXT_CHARACTERS:
        before = f"… {before[-_CONTEXT_CHARACTERS:]}"
    if last < len(words) - 1 or len(after) > _CONTEXT_CHARACTERS:
        after = f"{after[:_CONTEXT_CHARACTERS]} …"
    return TagError(
        file=origin.file if origin else None,
        line=(int(origin.lines[index]) or None) if origin else None,
        sent_id=origin.sent_id if origin else None,
        word=words[index],
        gold=tagged.gold[token],
        predicted=tagged.predicted[token],
        confidence=float(tagged.confidence[token]),
        known=bool(tagged.known[token]),
        before=before,
        after=after,
    )
