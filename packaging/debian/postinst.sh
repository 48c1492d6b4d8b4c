#!/bin/sh
# No script removes the user or its folder, even on purge: they hold keys and results.
set -e
[ "$1" = configure ] || exit 0

systemd-sysusers @user@.conf
[ -e /var/lib/@user@ ] || install -d -m 700 -o @user@ -g @user@ /var/lib/@user@
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload
  systemctl try-restart '@units@'
fi
