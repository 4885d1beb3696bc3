"""The web server: Daphne, the request threads, static files and the limits on requests."""
