"""Homebrew: the stats, tracks and checks that a GM defines."""
