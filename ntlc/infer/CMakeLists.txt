ntlc_add_layer(infer USES model
    SOURCES allowance.c builtin_calls.c builtins.c calls.c complaints.c expressions.c
        fresh_arrays.c guards.c infer.c inferred.c instances.c known.c libraries.c members.c names.c
        operators.c rehearsal.c statements.c stores.c tables.c tokens.c vocabulary.c)
# Libraries are run with the runtime's own vector arithmetic, which is all in a header, and with
# its measure of a string search.
target_sources(ntlc_infer PRIVATE "${PROJECT_SOURCE_DIR}/runtime/script/search.c")
target_include_directories(ntlc_infer PRIVATE
    "${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_SOURCE_DIR}/runtime/include")
target_include_directories(ntlc_infer SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(ntlc_infer PRIVATE ${LUA_LIBRARIES})
