"""Rounds, for rule sets that have no conflicts."""
