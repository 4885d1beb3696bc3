"""The `openphase` command, and its work on backups, upgrades and imports."""
