"""Turning what `sources` has read into a campaign's rows, and undoing that."""
