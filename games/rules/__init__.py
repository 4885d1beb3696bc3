"""The game rules as pure functions: plain Python, with no Django, system time or randomness."""
