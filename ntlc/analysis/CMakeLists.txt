set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude.lua)
file(READ prelude.lua prelude_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," prelude_bytes "${prelude_bytes}")
configure_file(prelude_text.c.in prelude_text.c @ONLY)

ntlc_add_layer(analysis USES ir
    SOURCES analysis.c call_graph.c callables.c calls.c constants.c disturbances.c effects.c
        kept.c
        escapes.c facts.c flow.c instances.c keyed.c layouts.c lenient.c lifetimes.c literals.c members.c
        native_calls.c natives.c operator_types.c operators.c prelude.c print.c ranges.c readers.c
        slots.c tables.c types.c unknowns.c versions.c "${CMAKE_CURRENT_BINARY_DIR}/prelude_text.c")
set_property(SOURCE natives.c PROPERTY COMPILE_OPTIONS
    $<$<C_COMPILER_ID:GNU,Clang>:-Wno-missing-field-initializers>)
target_link_libraries(ntlc_analysis PRIVATE ntl_internal)
