"""Campaigns to try, made through the real actions."""
