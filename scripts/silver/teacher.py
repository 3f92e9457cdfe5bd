"""A slow, accurate tagger: a Hugging Face encoder with a linear layer on each word's first piece.

A label has parts, such as UPOS, XPOS and each feature. The layer scores the parts, so that rare
labels learn from common ones. A label's score is the sum of its parts' scores and a bias.
"""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

ENCODER_RATE = 7e-5
LAYER_RATE = 1e-3
WARM_UP_STEPS = 40
WORD_PIECES = 12  # of a longer word, such as a URL, only so many are read
UNLABELLED = -100  # PyTorch's loss skips this target


class Window(NamedTuple):
    """A sentence, or as much of it as the encoder can read at once."""

    pieces: list[int]
    first_pieces: list[int]  # for each word, an index into `pieces`
    first_word: int  # counting through all sentences laid end to end


class Teacher:
    """`parts[n]` names the parts of label n."""

    def __init__(
        self,
        encoder: str,
        parts: Sequence[Sequence[str]],
        *,
        batch_pieces: int,
        device: str,
        bfloat16: bool,
        seed: int,
    ) -> None:
        torch.manual_seed(seed)
        self.chance = random.Random(seed)
        self.batch_pieces, self.device, self.bfloat16 = batch_pieces, torch.device(device), bfloat16
        self.tokenizer = AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
        # By default a checkpoint keeps its own type, and training in float16 loses small updates.
        self.encoder = AutoModel.from_pretrained(encoder, dtype=torch.float32)
        # Evaluation mode turns dropout off, for training too.
        self.encoder.to(self.device).eval()
        self.encoder.get_input_embeddings().requires_grad_(False)
        names = sorted({name for label in parts for name in label})
        has_part = [[float(name in label) for label in parts] for name in names]
        self.has_part = torch.tensor(has_part, device=self.device)
        self.layer = torch.nn.Linear(self.encoder.config.hidden_size, len(names)).to(self.device)
        self.bias = torch.zeros(len(parts), device=self.device, requires_grad=True)
        self.pieces_of = lru_cache(1 << 17)(self._pieces_of)

    def fit(self, sentences: Sequence[Sequence[str]], labels: Sequence[int], epochs: int) -> None:
        """`labels` has a number, or UNLABELLED, for each word of the sentences laid end to end."""
        targets = torch.tensor(labels, device=self.device)
        steps = [batch for _ in range(epochs) for batch in self._batches(sentences)]
        groups = [
            {"params": self.encoder.parameters(), "lr": ENCODER_RATE},
            {"params": [*self.layer.parameters(), self.bias], "lr": LAYER_RATE},
        ]
        optimizer = torch.optim.AdamW(groups, fused=True)
        warm_up = min(WARM_UP_STEPS, len(steps) // 10)
        schedule = get_linear_schedule_with_warmup(optimizer, warm_up, len(steps))
        for batch in tqdm(steps, desc="training", disable=None, leave=False):
            gold = targets[_word_indices(batch)]
            loss = torch.nn.functional.cross_entropy(self._scores(batch), gold, reduction="sum")
            (loss / len(gold)).backward()
            torch.nn.utils.clip_grad_norm_(self.encoder.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()

    def predict(self, sentences: Sequence[Sequence[str]]) -> Any:
        """An array with a row for each word, and in it the probability of each label."""
        with torch.inference_mode():
            probabilities = torch.empty(sum(map(len, sentences)), len(self.bias))
            for batch in self._batches(sentences):
                probabilities[_word_indices(batch)] = self._scores(batch).softmax(dim=1).cpu()
        return probabilities.numpy()

    def _scores(self, batch: list[Window]) -> Any:
        inputs = self.tokenizer.pad(
            {"input_ids": [window.pieces for window in batch]},
            padding_side="right",
            return_tensors="pt",
        )
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            hidden = self.encoder(**inputs.to(self.device)).last_hidden_state
        rows = [row for row, window in enumerate(batch) for _ in window.first_pieces]
        columns = [column for window in batch for column in window.first_pieces]
        return self.layer(hidden[rows, columns].float()) @ self.has_part + self.bias

    def _batches(self, sentences: Sequence[Sequence[str]]) -> list[list[Window]]:
        """In random order. The windows of a batch are of like length, so little is padding."""
        windows = sorted(
            self._windows(sentences), key=lambda window: (len(window.pieces), self.chance.random())
        )
        batches: list[list[Window]] = []
        for window in windows:
            if not batches or (len(batches[-1]) + 1) * len(window.pieces) > self.batch_pieces:
                batches.append([])
            batches[-1].append(window)
        self.chance.shuffle(batches)
        return batches

    def _windows(self, sentences: Sequence[Sequence[str]]) -> Iterator[Window]:
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        room = min(self.tokenizer.model_max_length, 512) - 1
        done = 0
        for words in sentences:
            pieces, firsts = [opening], list[int]()
            for word_pieces in map(self.pieces_of, words):
                if len(pieces) + len(word_pieces) > room:
                    yield Window([*pieces, closing], firsts, done)
                    done += len(firsts)
                    pieces, firsts = [opening], []
                firsts.append(len(pieces))
                pieces += word_pieces
            yield Window([*pieces, closing], firsts, done)
            done += len(firsts)

    def _pieces_of(self, word: str) -> list[int]:
        encoded = self.tokenizer(
            [word],
            is_split_into_words=True,
            add_special_tokens=False,
            truncation=True,
            max_length=WORD_PIECES,
        )
        return list(encoded.input_ids) or [self.tokenizer.unk_token_id]


def _word_indices(batch: list[Window]) -> list[int]:
    return [w.first_word + index for w in batch for index in range(len(w.first_pieces))]
