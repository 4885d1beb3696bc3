"""Reads, already filtered for the viewer."""
