# shellcheck shell=bash
# Installs the Debian packages that a script needs and this machine lacks. The run scripts source it.

require_build_packages() {
    require_packages gcc libc6-dev cmake ninja-build re2c bison liblua5.4-dev libxxhash-dev "$@"
}

# What the optional parts need: scenes, the language server, the game kit and physics.
require_part_packages() {
    require_build_packages pkg-config g++ libjansson-dev libsdl2-dev libsdl2-image-dev libsdl2-mixer-dev \
        libsdl2-ttf-dev libbox2d-dev zlib1g-dev libexpat1-dev "$@"
}

require_test_packages() {
    require_part_packages libcmocka-dev libmpfr-dev git make clang neovim vim mono-mcs graphviz
    # The tests that read these skip without them, and know only Debian's paths.
    if has_command apt-get; then
        require_packages fonts-dejavu-core lua-penlight locales lua-argparse lua-basexx lua-binaryheap lua-dkjson \
            lua-fifo lua-inspect lua-messagepack lua-moses lua5.4
    fi
}

require_compiler_packages() {
    require_part_packages clang gcc-mingw-w64-x86-64
}

has_command() {
    command -v "$1" >/dev/null
}

has_header() {
    echo "#include <$1>" | "${CC:-cc}" -E - >/dev/null 2>&1
}

has_libfuzzer() {
    echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
        clang -fsanitize=fuzzer,address -x c - -o /dev/null 2>/dev/null
}

has_module() {
    pkg-config --exists "$1" 2>/dev/null
}

# Box2D 3 is no use, and has no b2_world.h. Where no package can be installed in its place, it is
# left to CMake to say so, and to build the rest.
has_box2d() {
    local header=box2d.h
    if has_command apt-get; then
        header=b2_world.h
    fi
    [[ -e /usr/include/box2d/$header || -e /usr/local/include/box2d/$header ]]
}

is_installed() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Looks for what the package provides, so that a copy from anywhere else counts too.
has_package() {
    case $1 in
    gcc) has_command "${CC:-cc}" ;;
    g++) has_command "${CXX:-c++}" ;;
    libc6-dev) has_header stdio.h ;;
    libcmocka-dev) has_header cmocka.h || has_module cmocka ;;
    liblua5.4-dev) has_header lua5.4/lua.h || has_module lua-5.4 || has_module 'lua >= 5.4 lua < 5.5' ;;
    libxxhash-dev) has_header xxhash.h ;;
    libmpfr-dev) has_header mpfr.h ;;
    libjansson-dev) has_module jansson ;;
    libsdl2-dev) has_module sdl2 ;;
    libsdl2-image-dev) has_module SDL2_image ;;
    libsdl2-mixer-dev) has_module SDL2_mixer ;;
    zlib1g-dev) has_module zlib ;;
    libexpat1-dev) has_module expat ;;
    libsdl2-ttf-dev) has_module SDL2_ttf ;;
    libbox2d-dev) has_box2d ;;
    libclang-rt-dev) has_libfuzzer ;;
    gcc-mingw-w64-x86-64) has_command x86_64-w64-mingw32-gcc ;;
    neovim) has_command nvim ;;
    mono-mcs) has_command mcs ;;
    node-typescript) has_command tsc ;;
    graphviz) has_command dot ;;
    libreaderwriterqueue-dev) [[ -e /usr/include/readerwriterqueue/readerwriterqueue.h ]] ;;
    lua-penlight) [[ -d /usr/share/lua/5.4/pl ]] ;;
    lua-argparse | lua-basexx | lua-binaryheap | lua-dkjson | lua-fifo | lua-inspect | lua-moses)
        [[ -e /usr/share/lua/5.1/${1#lua-}.lua ]]
        ;;
    lua-messagepack) [[ -e /usr/share/lua/5.1/MessagePack.lua ]] ;;
    fonts-dejavu-core) [[ -e /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf ]] ;;
    locales) [[ -e /usr/share/i18n/locales/de_DE ]] ;;
    lua-check) has_command luacheck ;;
    ninja-build) has_command ninja ;;
    flatbuffers-compiler) has_command flatc ;;
    *) has_command "$1" ;;
    esac
}

# Writes to stderr only: stdout belongs to the program that the caller goes on to run.
require_packages() {
    local package missing=()
    for package in "$@"; do
        has_package "$package" || is_installed "$package" || missing+=("$package")
    done
    if ((${#missing[@]} == 0)); then
        return 0
    fi

    if ! has_command apt-get; then
        echo "Install your system's equivalent of these Debian packages: ${missing[*]}"
        return 1
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes)
    if ((EUID != 0)); then
        if ! has_command sudo; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi

    echo "Installing missing packages: ${missing[*]}"
    local install=("${apt[@]}" install --no-install-recommends "${missing[@]}")
    # The first try fails when the package lists are absent or out of date.
    "${install[@]}" 2>/dev/null || { "${apt[@]}" update && "${install[@]}"; }
} >&2

# Runs a build step, and shows its output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1); then
        echo "$output" >&2
        return 1
    fi
}

# fetch_from_conda NAME=VERSION FOLDER installs conda-forge's build in FOLDER/NAME-VERSION.
fetch_from_conda() {
    local prefix=$2/${1/=/-}
    if [[ -e $prefix/fetched ]]; then
        return 0
    fi
    if ! has_command micromamba; then
        echo "Install micromamba, which fetches $1 from conda-forge" >&2
        return 1
    fi
    rm -rf "$prefix"
    quietly micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$1"
    touch "$prefix/fetched"
}
