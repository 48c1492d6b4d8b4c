#!/bin/sh
set -e
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
  systemctl stop '@units@'
  systemctl disable @unit_file@
fi
