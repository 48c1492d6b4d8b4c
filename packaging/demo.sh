#!/bin/sh
# Takes a simulated pulsar through server, client, wrapper and app, and fails unless it is found.
set -eu

if [ $# -ne 1 ] || [ ! -x "$1/pulsegrid-server" ]; then
  echo "Usage: $0 BIN_DIR, the folder that holds the Pulsegrid programs" >&2
  exit 2
fi
bin=$(cd "$1" && pwd)
# The demo's traffic stays on this machine, and awk must read a decimal point.
export no_proxy=127.0.0.1 LC_ALL=C

work=$(mktemp -d)
server=
clean_up() {
  if [ -n "$server" ] && kill "$server" 2>/dev/null; then wait "$server" || true; fi
  rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 130' HUP INT PIPE TERM
cd "$work"

step() { printf '\n== %s\n' "$1"; }

fail() {
  echo "The demo failed: $1" >&2
  exit 1
}

# The first number with this name in a JSON file.
number() { sed -n "s/.*\"$1\": *\([-+.0-9eE]*\).*/\1/p" "$2" | head -n 1; }

# Prints a quantity as injected and as found, and notes whether they differ by more than the tolerance.
differing=
compare() {
  awk -v label="$1" -v injected="$(number "$2" injected.json)" -v found="$(number "$2" found.json)" \
    -v tolerance="$3" 'BEGIN {
      printf "%-22s %12.4f %12.4f\n", label, injected, found
      exit !(found != "" && (found - injected) ^ 2 <= tolerance ^ 2)
    }' || differing="$differing $2"
}

step "Simulating a pulsar in a binary orbit, and a bank of trial orbits"
"$bin/pulsegrid" simulate pulsar.binary --bank orbits.bank --templates 200 --json >injected.json

step "Starting a project"
"$bin/pulsegrid-server" init project --url http://127.0.0.1:0/ >/dev/null
"$bin/pulsegrid-server" submit project --bank orbits.bank --quorum 1 -P 2 pulsar.binary
mkfifo announcement
"$bin/pulsegrid-server" serve project >announcement &
server=$!
read -r _ url <announcement || fail "the server did not start"
echo "Serving $url"

step "Joining it as a volunteer"
"$bin/pulsegrid-client" attach "$url" --data-dir volunteer
echo "pause_on_battery = false" >volunteer/settings.toml
"$bin/pulsegrid-client" run --exit-when-idle --data-dir volunteer

step "The project's results"
"$bin/pulsegrid-server" results project --top 3
"$bin/pulsegrid-server" results project --json >found.json
if [ -z "$(number frequency_hz found.json)" ]; then
  "$bin/pulsegrid-server" status project >&2
  fail "no candidate came back"
fi

printf '\n%-22s %12s %12s\n' "" Injected Found
compare "Spin frequency (Hz)" frequency_hz 0.01
compare "Orbital period (s)" period_s 0.001
compare "Orbital radius (lt-s)" radius_lt_s 0.00001
compare "Orbital phase (rad)" phase_rad 0.00001
[ -z "$differing" ] || fail "the best candidate differs from the injected pulsar in:$differing"
printf '\nThe pulsar was found.\n'
