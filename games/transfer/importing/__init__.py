"""Turns the files that `sources` has parsed into a campaign's rows, and undoes that."""
