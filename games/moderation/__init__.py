"""The admin panel: the GMs' queue and lists, the health of games, and the owner's pages."""
