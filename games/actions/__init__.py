"""Actions write to the database. Pages, the admin and deadlines run them with `commit_action`."""
