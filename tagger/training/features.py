"""The features that a new correction gets. `model/traits.py` says what each trait is.

A model keeps its own list, so this one is free to change.
"""

# fmt: off
OF_WORDS = (
    # The word and its neighbours. The empty feature is a bias for each state.
    "", "word", "cased_word", "shape_and_ending", "prefix", "suffix", "long_suffix",
    "word[-3]", "word[-2]", "word[-1]", "word[+1]", "word[+2]", "word[+3]",
    "word[-2] word[-1]", "word[-1] word", "word word[+1]", "word[+1] word[+2]",
    "word[-2] word", "word[-1] word[+1]", "word word[+2]",
    # Endings, which show agreement.
    "shape_and_ending[-1] shape_and_ending", "shape_and_ending shape_and_ending[+1]",
    "word[-1] suffix", "suffix word[+1]", "suffix[-1] word", "word suffix[+1]",
    # The states that the words usually have.
    "usual_states[-1] usual_states", "usual_states usual_states[+1]",
    "word[-1] usual_states", "usual_states word[+1]",
    "usual_states[-1] word", "word usual_states[+1]", "state[-1] usual_states state[+1]",
    # What the HMM made of them.
    "state second_state", "state frequency shape", "state[-1] word state[+1]",
    "state[-1] word", "word state[+1]", "state[-1] shape_and_ending", "shape_and_ending state[+1]",
    "state[-2] state[-1] word", "word state[+1] state[+2]",
    "state[-3] state[-2] state[-1]", "state[+1] state[+2] state[+3]",
    "word[-2] state[-1]", "state[+1] word[+2]", "state[-2] word[-1]", "word[+1] state[+2]",
    # Capitals.
    "casing word", "casing shape lower_share", "casing initial lower_share raised",
    "casing initial usual_state", "shape[-1] shape shape[+1]",
    "initial[-1] initial initial[+1] lower_share", "position initial lower_share frequency",
    "lower_share[-1] lower_share lower_share[+1] initial",
    "cased_word[-1] initial", "initial cased_word[+1]",
    "initial[-1] initial word", "word initial initial[+1]",
    "initial[-2] word[-1] initial", "initial word[+1] initial[+2]",
    # The clause.
    "clause_first_word state[-1]", "clause_first_word word", "clause_last_state word",
    "clause_verbs word", "clause_verbs usual_states",
    # The sentence's ends, and its verbs.
    "first_word last_mark", "first_word state[-1]", "first_state last_mark position",
    "other_verbs last_mark state", "other_verbs position casing",
    "verb_before word", "verb_before state[-1]", "verb_before verb_state_after",
    "verb_state_before verb_state_after", "verb_state_before state[-1]", "verb_state_before word",
    "verb_state_after state[+1]", "verb_state_after word",
)

# For the segmenter, whose "words" are characters and whose states are B, M, E and S.
OF_CHARACTERS = (
    "word[-2]", "word[-1]", "word", "word[+1]", "word[+2]",
    "word[-2] word[-1]", "word[-1] word", "word word[+1]", "word[+1] word[+2]", "word[-1] word[+1]",
    "word[-2] word[-1] word", "word[-1] word word[+1]", "word word[+1] word[+2]",
    "word[-2] word[-1] word word[+1]", "word[-1] word word[+1] word[+2]",
    "state[-1] state second_state state[+1]",
    "state[-2] state[-1] word", "word state[+1] state[+2]",
    "state[-1] word[-1] word", "word word[+1] state[+1]",
)
# fmt: on
