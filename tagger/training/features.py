"""The features that a new correction gets. `model/traits.py` says what each trait is.

A model keeps its own list, so this one is free to change.
"""

# fmt: off
OF_WORDS = (
    # The word and its neighbours. The empty feature is a bias for each state.
    "", "cased_word", "shape", "shape_and_ending", "word[-3]", "word[-2]", "word[-1]", "word",
    "word[+1]", "word[+2]", "word[+3]", "suffix[-1]", "suffix", "suffix[+1]", "word[-2] word[-1]",
    "word[-1] word", "word word[+1]", "word[+1] word[+2]", "word[-2] word", "word[-1] word[+1]",
    "word word[+2]", "usual_states usual_states[-1]", "usual_states usual_states[+1]",
    # What the HMM made of them.
    "state second_state", "state frequency shape", "state[-1] state[+1]",
    "state[-1] state[+1] word", "state[-1] state[-2]", "state[-1] state[-2] word",
    "state[-1] state[-2] state[-3]", "state[-1] word", "state[-1] word[-2]",
    "state[-1] shape_and_ending", "word[-1] state[-2]", "state[+1] state[+2]",
    "state[+1] state[+2] word", "state[+1] state[+2] state[+3]", "state[+1] word",
    "state[+1] word[+2]", "state[+1] shape_and_ending", "word[+1] state[+2]",
    # Capitals.
    "casing word", "casing shape lower_share", "casing initial lower_share raised",
    "casing initial usual_state", "shape[-1] shape shape[+1]",
    "initial[-1] initial initial[+1] lower_share",
    "lower_share[-1] lower_share lower_share[+1] initial", "position initial lower_share frequency",
    # The sentence's ends, and its verbs.
    "first_word last_mark", "first_word state[-1]", "first_state last_mark position",
    "other_verbs last_mark state", "other_verbs position casing", "verb_before word",
    "verb_before state[-1]", "verb_before verb_state_after", "verb_state_before verb_state_after",
    "verb_state_before state[-1]", "verb_state_before word", "verb_state_after state[+1]",
    "verb_state_after word",
)

# For the segmenter, whose "words" are characters and whose states are B, M, E and S.
OF_CHARACTERS = (
    "word[-1]", "word", "word[+1]",
    "word[-2] word[-1]", "word[-1] word", "word word[+1]", "word[+1] word[+2]", "word[-1] word[+1]",
    "word[-2] word[-1] word", "word[-1] word word[+1]", "word word[+1] word[+2]",
    "state[-1] state state[+1] second_state", "state[-2] state[-1] word",
    "word state[+1] state[+2]",
)
# fmt: on
