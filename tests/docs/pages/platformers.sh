# shellcheck shell=bash
needs ntl-physics
take_all ntl >game.ntl
echo 'int main(void) { return 0; }' >main.c
build_project <<'END'
project(game C)
find_package(ntl REQUIRED COMPONENTS physics)
add_executable(game main.c)
target_link_libraries(game PRIVATE ntl::physics)
ntl_add_schema(game game.ntl OPTIONS -Werror)
ntl_add_tests(game)
END
expect 0 build/game_tests
has out "2 passed, 0 failed"
