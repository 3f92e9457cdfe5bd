"""Refinement: learning from unlabelled text. `steps.py` runs it, and `methods.py` is the recipe.

The text is read to count its words (`census.py`), to see what stands beside them
(`neighbours.py`), and for each E-step of Baum-Welch (`reestimation.py`).
"""
