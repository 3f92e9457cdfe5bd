"""Tagged corpora from files and from NLTK: their parts, tagsets and checks."""
