"""Enigma: checks on d6, helpers and effort."""
