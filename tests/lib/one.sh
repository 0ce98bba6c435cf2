# one.sh FILE FUNCTION: runs one end-to-end test. Any command in it that fails ends it.
# shellcheck shell=bash
set -Eeuo pipefail
shopt -s inherit_errexit
umask 022
TEST_FILE=$1 TEST_NAME=$2

source "$TESTS/lib/assert.sh"
source "$TESTS/lib/findings.sh"
source "$TESTS/lib/machine.sh"
source "$TESTS/lib/parts.sh"
source "$TESTS/lib/drivers.sh"
source "$TESTS/lib/presets.sh"
source "$TESTS/lib/screen.sh"
# shellcheck disable=SC1090
source "$TEST_FILE"

trap 'fail "this failed: $BASH_COMMAND"' ERR
# The first process of a namespace ignores the signals that it does not handle.
trap 'exit 130' INT TERM
cd "$SCRATCH"
"$TEST_NAME"
