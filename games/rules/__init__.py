"""The rules as a function: plain Python, with no Django, clock or randomness."""
