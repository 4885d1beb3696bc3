"""Settings, routes, the server and the `openphase` command."""
