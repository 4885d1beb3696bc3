"""Campaigns as files: imports, archives, adventures and EPUB books."""
