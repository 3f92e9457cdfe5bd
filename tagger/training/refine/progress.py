"""A progress bar for each pass over the shards."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from tqdm import tqdm

from tagger.files.workers import Item, Result, Shared, Workers


@dataclass(frozen=True)
class ShowingProgress:
    """Workers whose progress shows on a terminal."""

    workers: Workers

    @property
    def blocks_per_task(self) -> int:
        return self.workers.blocks_per_task

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        shards = list(items)
        results = self.workers.map(function, shared, shards)
        yield from tqdm(results, "reading", len(shards), leave=False, unit="shard", disable=None)
