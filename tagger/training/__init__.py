"""Making models: from tagged sentences, and better ones from further text."""
