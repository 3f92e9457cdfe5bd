"""Refinement: Baum-Welch on text that has no tags."""
