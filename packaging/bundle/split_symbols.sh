#!/bin/sh
# Usage: packaging/bundle/split_symbols.sh FOLDER PROGRAM...
# Writes each program to FOLDER, stripped, and its symbols and line tables to PROGRAM.debug beside it.
set -eu
folder=${1:?give a folder, and then the programs}
shift
mkdir -p "$folder"
for program; do
  stripped=$folder/$(basename "$program")
  objcopy --only-keep-debug --compress-debug-sections "$program" "$stripped.debug"
  objcopy --strip-all --add-gnu-debuglink="$stripped.debug" "$program" "$stripped"
  chmod a-x "$stripped.debug"
done
