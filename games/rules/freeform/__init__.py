"""Freeform: prose and free rolls, with the counters and fields that the GM defines."""
