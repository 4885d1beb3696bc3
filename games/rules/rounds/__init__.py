"""What light games share: rounds (H5) and a posting order."""
