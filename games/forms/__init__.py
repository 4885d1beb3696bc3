"""Forms, which validate a request's data and turn it into an action's arguments."""
