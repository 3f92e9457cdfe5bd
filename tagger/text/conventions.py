"""How a corpus cuts text into words and sentences."""

from dataclasses import dataclass
from typing import Any

from tagger.errors import TaggerError


@dataclass(frozen=True)
class Conventions:
    clitics: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"clitics": list(self.clitics)}

    @classmethod
    def from_json(cls, data: Any) -> "Conventions":
        clitics = data.get("clitics") if isinstance(data, dict) else None
        if not isinstance(clitics, list) or not all(isinstance(c, str) for c in clitics):
            raise TaggerError("the tokeniser's conventions are damaged; train the model again")
        return cls(tuple(clitics))
