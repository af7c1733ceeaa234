# cmake -S . -B build && cmake --build build && build/game
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)
find_package(ntl REQUIRED COMPONENTS compiler player)

add_executable(game main.c)
ntl_add_schema(game game.ntl)
target_link_libraries(game PRIVATE ntl::compiler ntl::player)
target_compile_definitions(game PRIVATE GAME_FOLDER="${PROJECT_SOURCE_DIR}")

enable_testing()
ntl_add_tests(game)
