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
done
