"""Every write. Pages, the admin and deadlines all call these through `change.commit_action`."""
