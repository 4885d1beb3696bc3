"""What templates are handed: typed objects, with the secrets of others already gone."""
