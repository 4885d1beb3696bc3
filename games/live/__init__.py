"""Tells the WebSockets of every process that something changed. Messages never carry content."""
