#!/usr/bin/env bash
# Gives the C# editor the commands of a transcript, and expects the transcript back.
# usage: editor.sh EDITOR
editor=$1
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$here/../compiler/checks.sh"

sed -n 's/^> //p; /^#/p; /^$/p' "$here/editor_session.txt" >commands
expect 0 "$editor" commands
diff -u "$here/editor_session.txt" out
[ ! -s err ] || fail "the runtime complained: $(cat err)"

echo "from stdin, with CRLF, where numbers have commas"
sed 's/$/\r/' commands | expect 0 env LC_ALL=de_DE.UTF-8 "$editor" -
diff -u "$here/editor_session.txt" out

echo "the tour"
expect 0 "$editor"
has out "Rotation = (0, 0.7071, 0, 0.7071)"
has out "Target = lamp"
expect 1 "$editor" missing
expect 2 "$editor" --unknown
