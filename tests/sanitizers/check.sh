#!/usr/bin/env bash
# Usage: check.sh asan|tsan BUILD_DIR [CTEST_OPTION...]
# Builds and runs the tests in a folder that is configured for that sanitizer. A report from any process fails the
# run, even if a wrapper's retry hid it from its test.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
build=$(realpath "${2:?give the sanitizer and the build folder}")
reports=$build/reports

programs=(app_tests backend_tests bank_tests filterbank_tests server_tests tool_tests)  # These start threads.
if [ "$1" = asan ]; then
  programs+=(app_unit_tests chain_tests client_tests common_tests fuzz_tests protocol_tests web_tests wrapper_tests)
fi
cmake --build "$build" --parallel "$(nproc)" --target "${programs[@]}"

# Tests crash the app on purpose, and it has handlers of its own.
shared=log_path=$reports/report:log_exe_name=1:handle_segv=0:handle_sigbus=0:handle_sigfpe=0
# clFFT deletes a plan's action through a base class with no virtual destructor. In our code, that is a warning.
export ASAN_OPTIONS=$shared:detect_stack_use_after_return=1:allocator_may_return_null=1:new_delete_type_mismatch=0
export LSAN_OPTIONS=suppressions=$here/leaks.txt:print_suppressions=0
export UBSAN_OPTIONS=$shared:print_stacktrace=1
export TSAN_OPTIONS=$shared:suppressions=$here/races.txt
rm -rf "$reports"
mkdir "$reports"
status=0
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error \
  --label-regex "^($(IFS='|' && echo "${programs[*]}"))\$" "${@:3}" || status=$?
if grep -r -H -E 'SUMMARY|runtime error' "$reports"; then status=1; fi
exit "$status"
