"""WebSockets. What all of a scene's readers may see is pushed; the rest is only ever "changed"."""
