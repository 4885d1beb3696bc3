"""Enigma: checks on d6, helpers and effort (E1-E9)."""
