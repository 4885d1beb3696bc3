"""Builds the data for templates: frozen objects that hold only what their reader may see."""
