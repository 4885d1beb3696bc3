"""Two campaigns to try, made through the real actions."""
