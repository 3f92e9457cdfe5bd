"""The model file: the archive, and a reader for each version of the format."""
