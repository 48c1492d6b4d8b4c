#!/usr/bin/env bash
# Usage: fuzz.sh BUILD_DIR SECONDS [TARGET...]
# Fuzzes each parser, as many at once as there are cores. BUILD_DIR/fuzz/TARGET keeps its corpus, log and finds.
set -euo pipefail
build=$(realpath "${1:?give the build folder}")
seconds=${2:?give the seconds for each parser}
fuzzer=$build/tests/bin/pulsegrid-fuzz
dictionary=$(realpath "$(dirname "$0")/words.dict")
# Most parsers read files, and some writers sync theirs.
TMPDIR=$(mktemp -d -p /dev/shm)
trap 'rm -r "$TMPDIR"' EXIT

fuzz() {
  mkdir -p "$build/fuzz/$1"
  cd "$build/fuzz/$1" || return
  if PULSEGRID_FUZZ=$1 "$fuzzer" corpus -max_total_time="$seconds" -dict="$dictionary" -max_len=4096 \
    -timeout=10 -malloc_limit_mb=1024 >log 2>&1; then
    echo "$1: $(tail -n 1 log)"
  else
    echo "$1: found a fault; see $PWD/log" >&2
    return 1
  fi
}

export -f fuzz
export build seconds fuzzer dictionary TMPDIR
if [ $# -gt 2 ]; then printf '%s\n' "${@:3}"; else "$fuzzer"; fi | xargs -P "$(nproc)" -I {} bash -c 'fuzz {}'
