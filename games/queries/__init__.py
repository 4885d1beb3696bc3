"""Database reads. A query that takes a viewer returns only what that viewer may see."""
