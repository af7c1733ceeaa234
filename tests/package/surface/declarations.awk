# Reads the output of `cc -E -dD`. Prints each declaration of the files that match `wanted` on a
# line of its own, without the bodies of functions and macros, and a struct's members indented.

function print_pending() {
    gsub(/__attribute__ *\(\([a-z]+ *\([^)]*\)\)\)/, "", pending)
    gsub(/_Bool/, "bool", pending)
    gsub(/ +/, " ", pending)
    gsub(/\( /, "(", pending)
    gsub(/^ | $/, "", pending)
    gsub(/ ;/, ";", pending)
    gsub(/ ,/, ",", pending)
    if (pending != "") {
        print substr("        ", 1, 4 * depth) pending
    }
    pending = ""
}

function take(character) {
    if (body_depth > 0) {
        body_depth += (character == "{") - (character == "}")
    } else if (character == "{" && pending ~ /\) *$/) {
        pending = pending ";"
        print_pending()
        body_depth = 1
    } else if (character == "{") {
        in_enum = pending ~ /(^| )enum /
        pending = pending character
        print_pending()
        depth++
    } else if (character == "}") {
        print_pending()
        depth--
        in_enum = 0
        pending = character
    } else if (character == "," && in_enum) {
        print_pending()
    } else {
        pending = pending character
        if (character == ";") {
            print_pending()
        }
    }
}

/^# [0-9]+ "/ { is_wanted = $0 ~ wanted; next }
!is_wanted { next }
/^#define / { sub(/\(.*/, "()", $2); if ($2 !~ /_H$/) print "#define " $2; next }
/^#/ { next }
{
    for (i = 1; i <= length($0); i++) {
        take(substr($0, i, 1))
    }
    take(" ")
}
