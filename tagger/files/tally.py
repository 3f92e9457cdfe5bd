"""What is counted while text is tagged, and the notices that come of it."""

import logging
from collections import Counter
from dataclasses import dataclass, field

from tagger.api import Tagger
from tagger.api.detection import language_name
from tagger.system.errors import counted, listed

logger = logging.getLogger(__name__)

_RECORDS_NAMED = 10
_COLUMN_NOUNS = {"tag": "tag", "upos": "UPOS tag", "xpos": "XPOS tag", "lemma": "lemma"}


@dataclass
class Tally:
    """The counts of one block, or the sum of many."""

    characters: int = 0
    words: int = 0  # in a sample
    familiar: int = 0  # of those, to the model
    replaced: Counter[str] = field(default_factory=Counter)  # values of the input, by column
    foreign_tags: set[str] = field(default_factory=set)  # kept, though the model lacks them
    # Records in a language that no model of the job has: how many in each, and where the first are.
    foreign_records: Counter[str] = field(default_factory=Counter)
    foreign_places: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.characters += other.characters
        self.words += other.words
        self.familiar += other.familiar
        self.replaced += other.replaced
        self.foreign_tags |= other.foreign_tags
        self.foreign_records += other.foreign_records
        self.foreign_places = [*self.foreign_places, *other.foreign_places][:_RECORDS_NAMED]

    def add_foreign_records(self, file: str, languages: dict[int, str]) -> None:
        """`languages` has a code for each record's number."""
        self.foreign_records.update(languages.values())
        self.foreign_places += [f"{file} record {n}" for n in list(languages)[:_RECORDS_NAMED]]

    def warn_of_unknown_words(self, model: Tagger, least_words: int) -> bool:
        """Returns whether most are unknown, after which there is no need to ask again."""
        unknown = self.words - self.familiar
        if self.words < least_words or 2 * unknown <= self.words:
            return False
        # Good-Turing: in its own language a model meets new words as often as it met words once.
        uses = [count for word, count in model.vocabulary.items() if word.isalpha()]
        expected = uses.count(1) / max(sum(uses), 1)
        if unknown / self.words > (1 + expected) / 2 and expected**unknown < 0.01:
            logger.warning(
                f"most words ({unknown / self.words:.0%}) are unknown to the model {model.name}; "
                "for another language, try -m auto, or train a model and give it with -m"
            )
        return True

    def report(self, *, is_auto: bool) -> None:
        for column, count in self.replaced.items():
            noun = _COLUMN_NOUNS.get(column, f"{column.upper()} value")
            what = counted(count, noun)
            logger.warning(f"replaced {what}; --keep-tags fills only those that are _")
        if self.foreign_tags:
            logger.warning(f"kept tags that the model lacks: {listed(sorted(self.foreign_tags))}")
        if total := self.foreign_records.total():
            counts = self.foreign_records.most_common()
            languages = listed([f"{count:,} {language_name(code)}" for code, count in counts])
            places = ", ".join(self.foreign_places) + (", ..." if total > _RECORDS_NAMED else "")
            records = counted(total, "record")
            if is_auto:
                logger.warning(
                    f"left untagged {records} in no bundled language ({languages}): {places}"
                )
            else:
                logger.warning(
                    f"tagged as English {records} in another language ({languages}): {places}; "
                    "-m auto chooses a model for each"
                )
