#!/bin/sh
# The script of BOINC's script_assimilator, which runs it in a folder just below the project's, with
# "WORK_UNIT_ID FILE" or "--error ...". It keeps each accepted result as results/WORK_UNIT.cand.
set -eu
results=../results
mkdir -p "$results"
if [ "$1" = --error ]; then
  echo "$*" >>"$results/errors"
  exit
fi
result=$results/$(basename "$2" | sed -E 's/_[0-9]+(_r[0-9]+)?_0$//').cand
cp "$2" "$result.part"
# BOINC deletes the original once this script succeeds.
sync "$result.part"
mv "$result.part" "$result"
sync "$results"
