/* Finding and reading the files of a project. */
#ifndef NTLC_LOADER_H
#define NTLC_LOADER_H

#include "ntl_syntax.h"

struct loader {
    struct arena *arena;
    struct diagnostics *diagnostics;
    const struct file_system *file_system;
    string_list include_directories;
    struct project *project;
    struct map sources_by_identity;
    struct map parsed_paths;
    ARRAY(struct lua_function *) chunks; /* Of handlers, libraries and tests. */
    directive_list joined_bodies;        /* Those of handlers with .on that are yet to be parsed. */
    struct module_search *modules;
    /* While a mod is read, as the last of the project's: the real paths that it is confined to. */
    string_list allowed_folders;
};

/* It has no identity if there is no such file. */
struct location {
    const char *path;
    const char *name;
    const char *identity;
};

struct location loader_locate(struct loader *loader, const char *path, const char *name);

/* Reads each file once, if the root that is being read may name it. `reference` is where it does.
 */
const struct source *loader_read(struct loader *loader, struct location location,
                                 struct span reference);

/* The folder of the game's root while a mod is read, since a mod looks there too. Else NULL. */
const char *loader_game_folder(const struct loader *loader);

/* modules.c: once all other files of a root are read, adds its modules to the project. */
void load_modules(struct loader *loader);

/* Adds the identities of the files that a text seems to require, without parsing it. */
void guess_required_files(struct loader *loader, const struct source *source,
                          string_list *identities);

#endif
