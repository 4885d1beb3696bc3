"""What a player typed, turned into safe HTML, dice or search terms. Plain Python."""
