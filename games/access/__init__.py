"""Who may see what. Fetching and authorising are one call, and a stranger gets 404."""
