"""The ways in which a notice can reach a person. `base.py` has their one interface."""
