"""Rounds and a posting order, for rule sets that have no conflicts."""
