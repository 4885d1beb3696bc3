"""Rounds (H5) and a posting order, for rule sets that have no conflicts."""
