"""What a word's form says: its spelling, its relatives, its features and its likely tags."""
