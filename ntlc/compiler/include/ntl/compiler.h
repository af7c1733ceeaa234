/* ntlc as a library, for editors and for games that load mods. Link ntl::compiler.
 *
 * It has no global state. Any thread may compile at any time. */
#ifndef NTL_COMPILER_H
#define NTL_COMPILER_H

#include <ntl/reloader.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where sources come from in place of the disk: an archive, or an editor's unsaved text. Both are
 * called on threads of the library's, and may be asked for a file more than once. */
typedef struct ntl_source_files {
    /* Returns the bytes of a file, or NULL if there is none. The path is UTF-8 with slashes, and
     * has no "." or "name/..". */
    const void *(*read)(void *user, const char *path, size_t *size);
    /* Takes back what `read` returned, straight afterwards. May be NULL. */
    void (*release)(void *user, const void *bytes);
    void *user;
} ntl_source_files;

/* Zero means the default, so start from a zeroed one. Each list ends with NULL. */
typedef struct ntl_compile_desc {
    const char *path;                   /* the root file; required */
    const char *const *include_folders; /* as ntlc's -I; std/ is always found */
    const char *const *mods;            /* their root files, as ntlc's --mod */
    const char *const *warnings;        /* what follows ntlc's -W: "error", "no-NAME" */
    ntl_source_files files;             /* default: the disk */
    size_t memory_bytes;                /* the most that a compilation takes; 4 GiB */
    bool leave_out_broken_mods;         /* else an error in a mod fails the whole */
    bool debug;                         /* as ntlc's --debug */
    /* The generated schema that the script is to run with, as in ntl_schema_desc. A mod that its
     * structs have no room for then counts as broken. */
    const ntl_schema *built;
    uint64_t reserved[7]; /* must be zero */
} ntl_compile_desc;

/* Lines and columns count from 1, and columns count characters. The end is just past the text. All
 * is NULL and zero for a problem that has no place, such as a root file that cannot be read. */
typedef struct ntl_source_place {
    const char *file;
    uint32_t line, column;
    uint32_t end_line, end_column;
} ntl_source_place;

/* A second place that a diagnostic points at. */
typedef struct ntl_diagnostic_note {
    const char *message;
    ntl_source_place place;
} ntl_diagnostic_note;

typedef struct ntl_diagnostic {
    bool is_error;    /* else it is a warning */
    const char *code; /* as the manual of ntlc lists it: "syntax" */
    const char *message;
    const char *hint; /* or NULL */
    const char *mod;  /* the name of the mod that is at fault, or NULL */
    ntl_source_place place;
    const ntl_diagnostic_note *notes;
    size_t note_count;
    uint64_t reserved[4];
} ntl_diagnostic;

/* It owns all that it points at. A later release may add to its end. */
typedef struct ntl_compilation {
    /* The text of game.lua, for ntl_schema_open and ntl_reload_memory. NULL after a failure. */
    const char *script;
    size_t script_size;
    /* By file and line, and then those of each mod that was left out: at most 1,000 errors and
     * 1,000 warnings. */
    const ntl_diagnostic *diagnostics;
    size_t diagnostic_count;
    const char *report;               /* the same as ntlc prints them; may be empty */
    const char *const *left_out_mods; /* their names, and then NULL */
} ntl_compilation;

/* Compiles a project, and writes no file. It works on a thread of its own, for the sake of its
 * stack, and waits for that. Returns
 *
 *     NTL_OK          there is a script, and perhaps warnings and mods that were left out
 *     NTL_FAILED      the diagnostics say why there is none
 *     NTL_INVALID     the descriptor has no path, an unknown warning or a `reserved` that is not 0
 *     NTL_NO_MEMORY   memory or threads ran out, or it needs more than `memory_bytes`
 *
 * After the first two, free `*compilation`. After the others it is NULL. */
NTL_API ntl_status ntl_compile(const ntl_compile_desc *desc, const ntl_compilation **compilation);

/* NULL is ignored. */
NTL_API void ntl_compilation_free(const ntl_compilation *compilation);

/* Keeps one running world up to date with its sources, and at native speed.
 *
 * Thread: that of its gateway. It logs through that, and only inside these calls. */
typedef struct ntl_live ntl_live;

/* Zero means the default, so start from a zeroed one. With neither `watch` nor `native` it does
 * nothing. */
typedef struct ntl_live_desc {
    ntl_compile_desc sources;
    /* Compiles the sources at once and after each change, and reloads the world from them. */
    bool watch;
    /* Its reloads go on without the live data that an edit has no place for, and log that. */
    bool lossy;
    /* Has the handlers that run in the VM compiled to C, and loads them into this process. */
    bool native;
    /* GCC or Clang: a program, which options may follow after spaces. Default: $CC, or else cc. */
    const char *c_compiler;
    /* Where it makes its folder ntl-code. Default: the user's folder for caches. */
    const char *cache_folder;
    uint64_t cache_bytes; /* the most that is kept there; 64 MiB */
    uint64_t reserved[8]; /* must be zero */
} ntl_live_desc;

/* Copies the descriptor with its strings. With `native`, the first poll turns to the handlers that
 * are in the VM already. Fails with NTL_INVALID or NTL_NO_MEMORY, logs why and stores NULL. */
NTL_API ntl_status ntl_live_open(ntl_gateway *gateway, const ntl_live_desc *desc, ntl_live **live);

/* Call it once a frame. It never waits for a compiler or a file. Only when it has something for the
 * world does it wait for that, as ntl_reload does. */
NTL_API ntl_reloader_news ntl_live_poll(ntl_live *live);

/* With `native`, after a reload of the host's own: has what now runs in the VM compiled from the
 * sources, as far as they say the same. */
NTL_API void ntl_live_speed_up(ntl_live *live);

/* The compilation that a poll last told of, for its diagnostics, or NULL. Valid until the next
 * poll. */
NTL_API const ntl_compilation *ntl_live_compilation(const ntl_live *live);

/* Before the world is destroyed. Stops the C compiler, and waits for its own threads. What has been
 * swapped in stays. NULL is ignored. */
NTL_API void ntl_live_close(ntl_live *live);

/* The same service for ntl_app_desc.reloader. `desc` is read when the app starts. */
NTL_API ntl_reloader ntl_live_reloader(const ntl_live_desc *desc);

/* For ntl_player_desc.compiler. It lasts as long as the program. */
NTL_API const ntl_game_compiler *ntl_player_compiler(void);

#ifdef __cplusplus
}
#endif

#endif
