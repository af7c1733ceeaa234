# Saves and replay logs.
set(topics damage evolution files fixtures libraries mods releases replays restarts saves unruly)
list(TRANSFORM topics APPEND _test.c OUTPUT_VARIABLE sources)
add_executable(store_tests main.c shop.c stage.c ${sources})
foreach(schema guild guild_later masks
        hive first second third numbers numbers_later knots knots_later mill unruly
        embers embers_later den)
    ntl_add_schema(store_tests schemas/${schema}.ntl)
endforeach()

# Builds a schema with a change to its rules, and gives the tests its Lua as EDITED_<NAME>.
function(add_edited_schema name pattern replacement)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schemas/${name}.ntl)
    file(READ schemas/${name}.ntl text)
    string(REGEX REPLACE "${pattern}" "${replacement}" text "${text}")
    file(GENERATE OUTPUT edited/${name}.ntl CONTENT "${text}")
    ntl_add_schema(edited_${name} ${CMAKE_CURRENT_BINARY_DIR}/edited/${name}.ntl NO_COMPILE)
    add_dependencies(store_tests edited_${name})
    string(TOUPPER ${name} upper)
    target_compile_definitions(store_tests PRIVATE
        EDITED_${upper}="${CMAKE_CURRENT_BINARY_DIR}/edited_${name}_ntl/${name}.lua")
endfunction()
add_edited_schema(hive "globals.Stings \\* 31" "globals.Stings * 37")
add_edited_schema(mill "(Yield|Toll) = [0-9]" "\\1 = 5")

# The tests open these from their Lua, with the schema that has no mods.
ntl_add_schema(den_both schemas/den.ntl MODS schemas/bats.ntl schemas/tough.ntl NO_COMPILE)
ntl_add_schema(den_tough schemas/den.ntl MODS schemas/tough.ntl NO_COMPILE)
add_dependencies(store_tests den_both den_tough)
target_compile_definitions(store_tests PRIVATE
    DEN_BOTH="${CMAKE_CURRENT_BINARY_DIR}/den_both_ntl/den.lua"
    DEN_TOUGH="${CMAKE_CURRENT_BINARY_DIR}/den_tough_ntl/den.lua")

target_compile_definitions(store_tests PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
# Spoiling a file past its checksum needs the checksum, which a shared libntl does not export.
target_include_directories(store_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_sources(store_tests PRIVATE
    ${PROJECT_SOURCE_DIR}/runtime/save/checksum.c)
target_link_libraries(store_tests PRIVATE ntl_test_support ntl_xxhash ${CMOCKA_LIBRARIES})

foreach(topic IN LISTS topics)
    add_test(NAME store.${topic} COMMAND store_tests ${topic})
endforeach()

add_subdirectory(growing)
