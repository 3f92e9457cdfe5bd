import re
from collections import Counter
from itertools import islice

import numpy as np

from tagger.text.keys import key_of
from tagger.text.learning import learn_conventions
from tagger.text.patterns import UNSPACED
from tagger.text.sentences import WrittenSentence
from tagger.text.tokenizer import Tokenizer

WORDS = """cat Cannot etc Dr b e l s il mail du Zorb ZORB zorbing zOrb Mfg temp xiv 小猫 Işık ﬁx aʼs
    ёжик Ёж жук comprarlo dámelo la se dell anch io nº US km 3 19 1990 1.2 4,000 goin
    Town NASA Bzy Mfß B12 x2y3 eb9 E5 iv IX Mo St $4.50 €7 12% $1% 3:40 1/2""".split()  # noqa: SIM905
CHINESE_WORDS = ["小猫", "喜欢", "睡觉", "我们", "小狗", "老师", "中国", "访问", "了解"]
_BREAK = r"(?:\r\n?|\n)?"
_WORD = re.compile("|".join(map(_BREAK.join, CHINESE_WORDS)) + "|.", re.DOTALL)


def longest_match(text):
    """A segmenter that knows only those words, and reads past a line break inside one."""
    ends = [match.end() for match in _WORD.finditer(text)][:-1]
    return np.array([end for end in ends if UNSPACED.search(text, end - 1, end + 1)], np.int64)


def tokenizer_for(sentences, written=None):
    vocabulary = Counter(key_of(word) for sentence in sentences for word in sentence)
    return Tokenizer(learn_conventions(sentences, written), vocabulary)


def from_tokens(*lines):
    return tokenizer_for([line.split() for line in lines])


def as_written(line, starts_paragraph=False):
    """A sentence as its words and its running text.

    `|` parts tokens that touch. A multiword token is `do+n't`, or `du=de+le`.
    """
    words, spans, multiwords, text = [], [], [], ""
    for chunk in line.split(" "):
        for token in chunk.split("|"):
            contraction, _, joined = token.rpartition("=")
            parts = joined.split("+")
            if len(parts) > 1:
                multiwords.append((len(words), len(parts)))
            for word in parts:
                words.append(word)
                spans.append((len(text), len(text) + len(contraction or word)))
                text += "" if contraction else word
            text += contraction
        text += " "
    return words, WrittenSentence(text[:-1], spans, starts_paragraph, multiwords)


def from_written(*lines):
    return tokenizer_for(*zip(*map(as_written, lines), strict=True))


def grouped(batch, field="words"):
    """Each sentence as its tokens with a space between them."""
    tokens = iter(getattr(batch, field))
    return [" ".join(islice(tokens, length)) for length in batch.lengths]
