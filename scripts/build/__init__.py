"""Builds the bundled models and their fact sheets. `languages.toml` is the table of languages."""
