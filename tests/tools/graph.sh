#!/usr/bin/env bash
# usage: graph.sh NTLC PROJECT_FOLDER
ntlc=$1
project=$2
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$(dirname "$0")/../compiler/checks.sh"
command -v dot >/dev/null || exit 77

# edges FILE.ntl: the arrows as Graphviz reads them.
edges() {
    "$ntlc" "$1" --emit dot | dot -Tplain | awk '$1 == "edge" { gsub(/"/, ""); print $2 "->" $3 }' | LC_ALL=C sort
}

echo "names and comments stay text"
cat >odd.ntl <<'END'
.assembly "a\";
.namespace digraph;
/// Say "hi"]; node -> Injected; [x="
/// <b>&amp;</b> \N \G \n é \
.message node;
.message edge;
.component graph { .handler node { .state pre; .body { entity:post(node) emit(edge) } } }
.component Tag;
END
[ "$(edges odd.ntl | xargs)" = "graph->edge graph->node node->graph" ] || fail "$(edges odd.ntl)"
"$ntlc" odd.ntl --emit dot | dot -Tsvg >odd.svg
has odd.svg 'Say &quot;hi&quot;]; node &#45;&gt; Injected; [x=&quot;'
has odd.svg '&lt;b&gt;&amp;amp;&lt;/b&gt; \N \G \n é \"'
has odd.svg '>pre<'
lacks odd.svg Tag
printf '/// %s\n.message Long;' "$(printf '&é%.0s' {1..9000})" >long.ntl
"$ntlc" long.ntl --emit dot >long.dot
expect 0 dot -Tsvg long.dot
[ ! -s err ] || fail "$(cat err)"

echo "joined handlers and forwards are labelled"
echo '.message Hit; .component Ward { .handler Hit { .on parent; .body { entity:forward(msg) } } }' >ward.ntl
"$ntlc" ward.ntl --emit dot >ward.dot
has ward.dot '"Hit" -> "Ward" [label="joined impl"]'
has ward.dot '"Ward" -> "Hit" [style=dashed, label="forward"]'

echo "the manual's picture is the dungeon's"
edges "$project/defs/game.ntl" >dungeon
has dungeon "Weapon->Damage"
has dungeon "Damage->Armor"
sed -n 's|^<title>\(.*\)&#45;&gt;\(.*\)</title>$|\1->\2|p' "$project/docs/images/dungeon.svg" | LC_ALL=C sort |
    diff dungeon - || fail "run: ntlc defs/game.ntl --emit dot | dot -Tsvg >docs/images/dungeon.svg"
