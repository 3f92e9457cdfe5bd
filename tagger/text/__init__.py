"""Running text to sentences and tokens, as a corpus cuts them."""
