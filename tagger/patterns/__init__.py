"""Patterns over tagged words, in the token syntax of CQL: `ADJ* [lemma="dog" & upos="NOUN"]`."""
