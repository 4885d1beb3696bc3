"""Writes parsed import files into a campaign's database rows, and undoes imports."""
