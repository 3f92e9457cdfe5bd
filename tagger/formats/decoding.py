"""The former name of encodings.py, until its importers have moved."""

import sys

from tagger.formats import encodings

sys.modules[__name__] = encodings
