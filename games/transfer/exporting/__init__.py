"""Writing archives, adventures and books."""
