"""The errors that this package raises on bad input."""


class TaggerError(ValueError):
    """Bad input. The message is one line: the place, the cause and the cure."""


class ModelFileError(TaggerError):
    """A model file that is missing, damaged, foreign or too new."""
