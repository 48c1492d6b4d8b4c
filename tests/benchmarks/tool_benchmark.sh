#!/bin/sh
# Times each subcommand of `pulsegrid` on a small and a large input. It needs GNU time.
set -eu
PATH=$(cd "${1:?give the folder of the built programs}" && pwd):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

timed() {
  env time -o usage -f '%e s, CPU %U + %S s, %M KB' pulsegrid "$@" >log 2>&1 || { cat log >&2 && exit 1; }
  printf '%-75s %s\n' "$*" "$(cat usage)"
}

# compute_as_task SERIES PROJECT
compute_as_task() (
  pulsegrid-server init "$2" --url http://127.0.0.1:0/
  pulsegrid-server submit "$2" --bank 100.bank --quorum 1 -f 1000 -P 2 "$1"
  mkfifo "$2.url"
  pulsegrid-server serve "$2" >"$2.url" &
  read -r _ url <"$2.url"
  server=$!
  trap 'kill $server' EXIT
  pulsegrid-client attach "$url" --data-dir "$2.client"
  pulsegrid-client run --exit-when-idle --data-dir "$2.client"
)

pulsegrid simulate unused.tim --bank 100.bank --templates 100 >log
for samples in 100000 10000000; do
  series=$samples.tim
  timed simulate $series --samples $samples --sample-time 25e-6 --power 60
  timed simulate injected.tim --into $series
  timed bank --for $series --out fitted.bank --no-timing
  timed prepare $series --bank fitted.bank --out ready
  timed search $series --bank 100.bank --out $samples
  timed report $samples
  timed compare $samples/*/results/*.cand $samples/*/results/*.cand
  compute_as_task $series project-$samples >log 2>&1
  timed replay project-$samples wu1_0
done
