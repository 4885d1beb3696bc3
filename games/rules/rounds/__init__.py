"""What Freeform and Homebrew share: rounds (H5) and a posting order."""
