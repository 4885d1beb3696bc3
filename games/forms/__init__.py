"""What a request carries, checked and turned into an action's arguments."""
