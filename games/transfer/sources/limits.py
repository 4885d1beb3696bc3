"""What one import may hold. docs/moving.md states each of these."""

MB = 2**20

MOST_FILES = 20_000  # Those in zips included.
MOST_UNPACKED = 2048 * MB
MOST_SWELLING = 500  # Of a zip that unpacks to over 2 MB: how many times its own size.
LARGEST_PAGE = 10 * MB
MOST_TAGS = 100_000  # In a saved page, or in one post's HTML.
LARGEST_PIECE = 16 * MB  # Read at once: a JSON value, a line, or a zip's list of contents.
MOST_VALUES = 1_000_000  # Held at once from a JSON file, besides its posts.
MOST_DEPTH = 40  # Of JSON.
MOST_POSTS = 500_000
MOST_THREADS = 200
MOST_SPEAKERS = 2000
MOST_PICTURES = 5000
