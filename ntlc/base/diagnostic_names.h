/* Every diagnostic: its code, its stable name and its default severity. Users match on the names,
 * so one is never changed. docs/ntlc.md explains each. */
#ifndef NTLC_DIAGNOSTIC_NAMES_H
#define NTLC_DIAGNOSTIC_NAMES_H

#define DIAGNOSTIC_NAMES(X)                              \
    X(FILE, "file", ERROR)                               \
    X(ENCODING, "encoding", ERROR)                       \
    X(SYNTAX, "syntax", ERROR)                           \
    X(LUA_SYNTAX, "lua-syntax", ERROR)                   \
    X(LIMIT, "limit", ERROR)                             \
    X(UNKNOWN_DIRECTIVE, "unknown-directive", ERROR)     \
    X(MISPLACED_DIRECTIVE, "misplaced-directive", ERROR) \
    X(DUPLICATE_DIRECTIVE, "duplicate-directive", ERROR) \
    X(DUPLICATE_NAME, "duplicate-name", ERROR)           \
    X(RESERVED_NAME, "reserved-name", ERROR)             \
    X(C_NAME, "c-name", ERROR)                           \
    X(UNKNOWN_NAME, "unknown-name", ERROR)               \
    X(UNKNOWN_TYPE, "unknown-type", ERROR)               \
    X(UNKNOWN_FIELD, "unknown-field", ERROR)             \
    X(UNKNOWN_MEMBER, "unknown-member", ERROR)           \
    X(WRONG_KIND, "wrong-kind", ERROR)                   \
    X(INVALID_TYPE, "invalid-type", ERROR)               \
    X(TYPE_MISMATCH, "type-mismatch", ERROR)             \
    X(OUT_OF_RANGE, "out-of-range", ERROR)               \
    X(CYCLE, "cycle", ERROR)                             \
    X(EMPTY, "empty", ERROR)                             \
    X(MISSING_BODY, "missing-body", ERROR)               \
    X(INVALID_WITHOUT, "invalid-without", ERROR)         \
    X(INVALID_JOIN, "invalid-join", ERROR)               \
    X(UNKNOWN_METHOD, "unknown-method", ERROR)           \
    X(ARGUMENT_COUNT, "argument-count", ERROR)           \
    X(READ_ONLY, "read-only", ERROR)                     \
    X(NOT_COMPILED, "not-compiled", ERROR)               \
    X(FAILING_LIBRARY, "failing-library", ERROR)         \
    X(FLOAT_LITERAL, "float-literal", ERROR)             \
    X(MOD_FORBIDDEN, "mod-forbidden", ERROR)             \
    X(CANNOT_WAIT, "cannot-wait", ERROR)                 \
    X(CANNOT_KEEP, "cannot-keep", ERROR)                 \
    X(CONSTANT_TEST, "constant-test", WARNING)           \
    X(LOST_WRITE, "lost-write", WARNING)                 \
    X(DOUBTFUL_CALL, "doubtful-call", WARNING)           \
    X(UNCALLED_METHOD, "uncalled-method", WARNING)       \
    X(CAUGHT_ERROR, "caught-error", WARNING)             \
    X(FRACTION, "fraction", WARNING)                     \
    X(WRONG_ENUM, "wrong-enum", WARNING)                 \
    X(UNUSED_LOCAL, "unused-local", WARNING)             \
    X(UNHANDLED_MESSAGE, "unhandled-message", WARNING)   \
    X(HEADER_NAME, "header-name", WARNING)               \
    X(REPEATED_ITEM, "repeated-item", WARNING)           \
    X(BROKEN_MOD, "broken-mod", WARNING)

#endif
