# shellcheck shell=bash
# Sourced by the shell tests. Moves to a scratch folder that is removed on exit, and whose name a
# test may choose in $scratch_name.
set -euo pipefail

scratch=$(mktemp -d "${TMPDIR:-/tmp}/${scratch_name:-ntl}.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS COMMAND...: runs the command, with its output in $scratch/out and $scratch/err.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >"$scratch/out" 2>"$scratch/err" || status=$?
    if [ "$status" != "$wanted" ]; then
        cat "$scratch/out" "$scratch/err" >&2
        fail "status $status, not $wanted: $*"
    fi
}

# has FILE TEXT
has() {
    grep -qF -- "$2" "$1" || { cat "$1" >&2; fail "'$2' is not in $1"; }
}

# lacks FILE_OR_FOLDER TEXT
lacks() {
    [ -e "$1" ] || fail "$1 does not exist"
    if grep -rF -- "$2" "$1" >&2; then
        fail "'$2' is in $1"
    fi
}
