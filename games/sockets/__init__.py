"""WebSockets push only what all of a scene's readers may see. For the rest they say "changed"."""
