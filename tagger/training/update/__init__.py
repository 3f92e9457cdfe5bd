"""Updating: adding tagged sentences to a model that already exists."""
