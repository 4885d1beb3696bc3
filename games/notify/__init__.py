"""The server's background tasks: enforcing deadlines and sending notices."""
