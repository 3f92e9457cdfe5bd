"""What a word's form says: its features and relatives, its likely tags, its lemma."""
