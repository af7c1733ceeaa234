#!/usr/bin/env bash
# Every directive is known to the editors and to the manual.
# usage: directives.sh PROJECT_FOLDER
project=$1
# shellcheck source-path=SCRIPTDIR source=checks.sh
. "$(dirname "$0")/checks.sh"

sed -n 's/^ *X([A-Z_]*, "\.\([a-z]*\)".*/\1/p' "$project/ntlc/syntax/ntl_tree.h" >words
has words handler
grep '^syntax match\|^syntax region' "$project/grammar/editors/vim/syntax/ntl.vim" | grep -F '\.' >vim
grep -F '\\.' "$project/grammar/editors/vscode/ntl.tmLanguage.json" >vscode
while read -r word; do
    grep -qF "{\".$word" "$project/ntlc/lsp/manual.c" || fail "hovers do not explain .$word"
    grep -qF "\`.$word" "$project/docs/language.md" || fail "docs/language.md lacks .$word"
    grep -qw "$word" vim || fail "Vim does not highlight .$word"
    grep -qw "$word" vscode || fail "VS Code does not highlight .$word"
done <words
