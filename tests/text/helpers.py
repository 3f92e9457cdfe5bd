from collections import Counter
from itertools import islice

from tagger.text.keys import key_of
from tagger.text.learning import learn_conventions
from tagger.text.sentences import WrittenSentence
from tagger.text.tokenizer import Tokenizer


def tokenizer_for(sentences, written=None):
    vocabulary = Counter(key_of(word) for sentence in sentences for word in sentence)
    return Tokenizer(learn_conventions(sentences, written), vocabulary)


def from_tokens(*lines):
    return tokenizer_for([line.split() for line in lines])


def as_written(line, starts_paragraph=False):
    """A sentence in which `|` parts tokens that touch, as its words and its running text."""
    words, spans, offset = [], [], 0
    for chunk in line.split(" "):
        for word in chunk.split("|"):
            words.append(word)
            spans.append((offset, offset := offset + len(word)))
        offset += 1
    return words, WrittenSentence(line.replace("|", ""), spans, starts_paragraph)


def from_written(*lines):
    return tokenizer_for(*zip(*map(as_written, lines), strict=True))


def grouped(batch, field="words"):
    """Each sentence as its tokens with a space between them."""
    tokens = iter(getattr(batch, field))
    return [" ".join(islice(tokens, length)) for length in batch.lengths]
