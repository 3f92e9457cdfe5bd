"""The constants that turn counts into probabilities, and probabilities into tags.

Training chooses them and the model file keeps them, so a new default changes no saved model.
"""

from dataclasses import dataclass, replace

# Relative frequencies give most sentences probability zero, and then no path is best. In the limit
# of add-k the best one has the fewest unseen events, and this k is as good as that limit.
VANISHING_K = 1e-9

NEVER = 10**9  # more uses than any word has


@dataclass(frozen=True)
class Smoothing:
    """How far counts are trusted."""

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

    # A short sentence can have a wider beam: it costs little, and one step can hide its only verb.
    short_sentence: int = 12  # tokens, at most
    short_share: float = 1  # its beam, as a share of `beam`

    # The first member decodes everything; the others only where it leaves a doubt.
    doubt: float = 0.1  # a token is in doubt if a second state has this posterior
    margin: int = 2  # tokens of context that the other members get on each side


NO_PRUNING = Pruning(threshold=0, most=2**31, beam=0, doubt=0, margin=2**31)


@dataclass(frozen=True)
class DecoderSettings:
    """The defaults suit a model that has sub-states and no correction."""

    pruning: Pruning = Pruning()
    # Sub-states make posteriors too sharp, so confidence is the posterior to the power 1 / this.
    temperature: float = 1.25

    # A sentence full of capitals is looked up in its words' usual casings, if ordinary text would
    # have those capitals with at most this probability.
    headline_chance: float = 1
    any_casing: float = 0  # the share of P(t | w) that is kept for the word's other casings' states

    # The guesser is slow, so a word with `well_known` uses can do without it. In its place, each
    # of the word's states gives pseudo-counts to those that often go with it, as VBN does with VBD.
    well_known: float = NEVER
    companion_counts: float = 0


# The textbook's P(t | w) says too little to rule a state out.
TEXTBOOK = DecoderSettings(Pruning(threshold=1e-6, most=64, beam=0.001))

# A correction has learnt to read text in any casing, so it gets doubtful headlines as they are.
CORRECTED = DecoderSettings(headline_chance=0.003, any_casing=0.02)

# The rest are for models that have counted enough to take short cuts. On development data, each
# costs at most a few hundredths of a point.
QUICK = DecoderSettings(
    Pruning(threshold=0.002, most=8, beam=0.015), well_known=3, companion_counts=0.1
)
QUICK_CORRECTED = replace(
    CORRECTED,
    pruning=Pruning(threshold=0.002, most=8, beam=0.008),
    well_known=3,
    companion_counts=0.1,
)
# For millions of tokens.
LARGE = DecoderSettings(
    Pruning(threshold=0.002, most=6, beam=0.008, short_share=0.05, doubt=0.25, margin=1),
    temperature=1.4,
    headline_chance=CORRECTED.headline_chance,
    any_casing=CORRECTED.any_casing,
    well_known=2,
    companion_counts=2.5,
)
