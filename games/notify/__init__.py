"""What the server does by itself: enforcing deadlines, and wording and sending notices."""
