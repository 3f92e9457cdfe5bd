"""A file for each format, which both reads and writes it."""
