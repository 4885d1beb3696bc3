#!/bin/sh
# Runs an `openphase` command as the site does: as its user, in its folder, with its settings.
cd /var/lib/openphase && exec runuser -u openphase -- /opt/openphase/bin/openphase "$@"
