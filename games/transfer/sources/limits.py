"""The size limits of one import, which docs/moving.md also lists."""

MB = 2**20

MOST_FILES = 20_000  # Files inside zips count too.
MOST_UNPACKED = 2048 * MB
MOST_SWELLING = 500  # The highest compression ratio of a zip that unpacks to over 2 MB.
LARGEST_PAGE = 10 * MB
MOST_TAGS = 100_000  # HTML tags in a saved page, or in one post.
LARGEST_PIECE = 16 * MB  # The largest single JSON value, line or zip directory.
MOST_VALUES = 1_000_000  # JSON values held in memory at once.
MOST_DEPTH = 40
MOST_POSTS = 500_000
MOST_THREADS = 200
MOST_SPEAKERS = 2000
MOST_PICTURES = 5000
