"""The constants that turn counts into probabilities. One set serves all corpora."""

from dataclasses import dataclass, replace

# Relative frequencies give most sentences probability zero, and then no path is best. In the limit
# of add-k the best one has the fewest unseen events, and this k is as good as that limit.
VANISHING_K = 1e-9

SHORT_SENTENCE = 12  # tokens, at most


@dataclass(frozen=True)
class Smoothing:
    """How far counts are trusted. A model keeps the values that it was trained with."""

    # Set for the textbook's add-k estimates, which use none of the values below.
    add_k: float | None = None

    # P(t | w)
    rare: float = 10  # words seen at most this often stand in for unknown ones
    guess: float = 0.35  # pseudo-counts from the guesser
    casing_share: float = 0.2  # of that guess, for the states of the word's other casings
    companion_share: float = 0.25  # of that guess, for states that go with the word's known ones
    any_tag_share: float = 0.001  # the share of P(t) in that guess, so that no tag is impossible

    # P(s | t, w): pseudo-counts that each level takes from the coarser one above it
    by_shape: float = 8
    by_ending: float = 8
    by_casing: float = 5
    by_word: float = 2
    casing_weight: float = 0.3  # what a count of another casing is worth

    # A
    tag_row: float = 5  # pseudo-counts of P(u) in P(u | t)
    entry: float = 1  # pseudo-counts of P(r | u) in P(r | t, u)
    substate_row: float = 20  # pseudo-counts of the state's pooled row in a sub-state's row
    pooled_share: float = 0.05  # then this much of that pooled row is mixed in


@dataclass(frozen=True)
class Pruning:
    """Which states the decoder considers."""

    threshold: float = 0.001  # a candidate has at least this share of its word's best P(t | w)
    most: int = 16  # candidates for one word
    beam: float = 0.005  # and this share of its token's best posterior without sub-states
    short_share: float = 1  # of that beam in a short sentence

    # The first member decodes everything; the others only where it leaves a doubt.
    doubt: float = 0.1  # a second state with this posterior is one
    margin: int = 2  # tokens of context that they get on each side

    def narrowed(self) -> "Pruning":
        """For a large model, which loses little by it.

        A short sentence is pruned less: it costs little, and one step can hide its only verb.
        """
        return replace(
            self,
            threshold=4 * self.threshold,
            most=max(1, self.most // 3),
            beam=4 * self.beam,
            short_share=0.05,
            doubt=2.5 * self.doubt,
            margin=self.margin // 2,
        )

    def widened(self) -> "Pruning":
        """For textbook estimates, whose P(t | w) says too little to rule a state out."""
        threshold, beam = min(self.threshold, 1e-6), min(self.beam, 0.001)
        return replace(self, threshold=threshold, most=max(self.most, 64), beam=beam)


NO_PRUNING = Pruning(threshold=0, most=2**31, beam=0, doubt=0, margin=2**31)
