"""Commands that `openphase` hands on to Django."""
