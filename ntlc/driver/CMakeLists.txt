ntlc_add_layer(driver USES check describe format diagnose digest lower waiting
    SOURCES compiler.c explain.c held_structs.c mods.c outputs.c standard.c watch.c)
target_link_libraries(ntlc_driver PRIVATE ntl_xxhash)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
    OUTPUT_VARIABLE data_from_program)
set_property(SOURCE standard.c PROPERTY COMPILE_DEFINITIONS
    NTLC_BUILT_DEFINITIONS="${built_definitions}"
    NTLC_INSTALLED_DEFINITIONS="${data_from_program}/ntl")
