"""Finding, cutting and tagging files, here or on workers, and going on after a break."""
