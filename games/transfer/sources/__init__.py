"""Parsers for chat exports, forum pages and spreadsheets. They do not depend on Django."""
