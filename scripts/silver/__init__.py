"""Making model-labelled text, for `tagger train --silver`."""
