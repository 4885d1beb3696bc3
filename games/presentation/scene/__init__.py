"""Presenters for a scene's page: its timeline, its regions and its dock."""
