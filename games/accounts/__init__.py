"""Signing up, a person's own settings, the home-screen app, and deleting an account."""
