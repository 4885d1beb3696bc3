"""What the server does by itself: deadlines, email and Telegram."""
