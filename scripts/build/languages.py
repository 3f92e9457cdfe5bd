"""The table of languages, and where each one's data lies."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from tagger.training.sources import GOLD_WEIGHT

LICENCE = "CC BY-SA 4.0"
LISTS = Path(__file__).parents[1] / "languages"


@dataclass(frozen=True)
class Language:
    """A table of languages.toml, which explains the fields."""

    code: str
    name: str
    treebanks: list[list[str]]
    gold: str = ""
    main_ids: str = ""
    converts_features: bool = False
    changes: str = ""
    dictionary: str = ""
    teacher: float | None = None
    made_up_posts: int = 0
    gold_weight: int = GOLD_WEIGHT

    def gold_path(self, data: Path) -> Path:
        return data / self.gold if self.gold else data / self.code / "train.conllu.bz2"

    def silver_paths(self, data: Path) -> list[Path]:
        return sorted((data / self.code / "silver").glob("*.conllu.bz2"))

    def dictionary_path(self, data: Path) -> Path | None:
        return data / self.code / "dictionary.tsv.bz2" if self.dictionary else None


def read_languages() -> dict[str, Language]:
    table = tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))
    return {code: Language(code, **fields) for code, fields in table.items()}
