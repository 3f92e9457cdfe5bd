"""Scripts that build the bundled models and measure the tagger."""
