"""Word of each change, carried to every process's sockets. It never holds any content."""
