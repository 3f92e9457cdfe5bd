"""The HMM itself: its states, A, B and π from counts, and the one call that decodes."""
