#!/bin/sh
# Runs a link command with archives in place of the large libraries. Only the parts in use get into the
# program, and a GPU driver that loads its own zlib or OpenSSL does not meet ours.
set -eu
for word; do
  shift
  case $word in
    */libcrypto.so | */libfftw3f.so | */libgsl.so | */libgslcblas.so | */libz.so) word=${word%.so}.a ;;
    -lfftw3f_threads) word=-l:libfftw3f_threads.a ;;
  esac
  set -- "$@" "$word"
done
exec "$@"
