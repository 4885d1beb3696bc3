"""The size limits of one import, which docs/moving.md also lists."""

MB = 2**20

MOST_FILES = 20_000  # The most files in one import, counting those inside zips.
MOST_UNPACKED = 2048 * MB
MOST_SWELLING = 500  # The highest compression ratio of a zip that unpacks to over 2 MB.
LARGEST_PAGE = 10 * MB
LARGEST_ARCHIVED_PAGE = 50 * MB  # A page that was saved as one file, with its pictures.
MOST_TAGS = 100_000  # The most HTML tags that an imported page or post may have.
LARGEST_PIECE = 16 * MB  # The size limit for one JSON value, line or zip directory in an import.
MOST_VALUES = 1_000_000  # The most JSON values that an import may hold in memory at once.
MOST_DEPTH = 40
MOST_POSTS = 500_000
MOST_THREADS = 200
MOST_SPEAKERS = 2000
MOST_PICTURES = 5000
