"""Views parse a request, call a query or an action, and render."""
