/* `ntl new`: writes the files of template/ into a folder. */

#include "base/unicode.h"
#include "commands.h"
#include "embedded.h"
#include "platform/files.h"
#include "tones.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_MARK "@NAME@"

extern const struct embedded_file game_template[];
extern const struct embedded_file host_template[];

enum {
    MOST_FILES = 16,
    NAME_BYTES = 64,
    /* So that the name of any file fits after it. */
    MOST_FOLDER_BYTES = NTL_PATH_BYTES - 256
};

static const char HELP[] = "Makes a small game in FOLDER. It overwrites nothing.\n"
                           "\n"
                           "usage: ntl new FOLDER [--c]\n"
                           "  --c  add a C program and its CMakeLists.txt\n";

struct project {
    const char *folder;
    bool has_host;
    char name[NAME_BYTES];
    struct embedded_file files[MOST_FILES];
    size_t file_count;
    char sounds[2][TONE_FILE_BYTES];
};

static bool complain(const char *verb, const char *path, int code)
{
    char reason[128] = "unknown error";
    ntl_file_explain(code, reason, sizeof reason);
    fprintf(stderr, "ntl new: error: cannot %s %s: %s\n", verb, path, reason);
    return false;
}

static void list_files(struct project *project)
{
    for (const struct embedded_file *file = game_template; file->path; file++) {
        project->files[project->file_count++] = *file;
    }
    for (const struct embedded_file *file = host_template; project->has_host && file->path;
         file++) {
        project->files[project->file_count++] = *file;
    }
    tone_write(project->sounds[0], 220, 196);
    tone_write(project->sounds[1], 880, 1320);
    project->files[project->file_count++] =
        (struct embedded_file){"sounds/bounce.wav", project->sounds[0], TONE_FILE_BYTES};
    project->files[project->file_count++] =
        (struct embedded_file){"sounds/coin.wav", project->sounds[1], TONE_FILE_BYTES};
}

/* The folder's own name, as far as it can stand in a string and be an assembly's. */
static void choose_name(struct project *project)
{
    char real[NTL_PATH_BYTES];
    const char *slash = ntl_path_resolve(project->folder, real) == 0 ? strrchr(real, '/') : NULL;
    const char *from = slash && slash[1] ? slash + 1 : "game";
    for (size_t used = 0; *from && used + sizeof(uint32_t) < NAME_BYTES;) {
        uint32_t character;
        size_t length = ntl_utf8_decode(from, strlen(from), &character);
        bool is_fit = length > 1 || (length && character >= ' ' && !strchr("\"\\.\x7F", *from));
        length += !length;
        memcpy(project->name + used, is_fit ? from : "_", length);
        used += length;
        from += length;
    }
}

static void path_of(const struct project *project, const struct embedded_file *file,
                    char path[NTL_PATH_BYTES])
{
    bool has_slash = strchr(NTL_PATH_SEPARATORS, project->folder[strlen(project->folder) - 1]);
    snprintf(path, NTL_PATH_BYTES, "%s%s%s", project->folder, has_slash ? "" : "/", file->path);
}

/* Makes those that lead to the file. */
static bool make_folders(char *path)
{
    char *last = NULL;
    for (char *at = path; (at = strpbrk(at + 1, NTL_PATH_SEPARATORS)) != NULL; last = at) {
        *at = '\0';
        ntl_folder_create(path);
        *at = '/';
    }
    if (!last) {
        return true;
    }
    ntl_file_facts facts;
    *last = '\0';
    int error = ntl_path_examine(path, &facts);
    bool is_made = error == 0 && facts.kind == NTL_FILE_KIND_FOLDER;
    if (!is_made) {
        fprintf(stderr, "ntl new: error: cannot make the folder %s%s\n", path,
                error == 0 || error == ENOTDIR ? ": a file is in the way" : "");
    }
    *last = '/';
    return is_made;
}

static int write_text(ntl_file handle, const struct embedded_file *file, const char *name)
{
    const char *text = file->text;
    int error = 0;
    /* In a sound, the search ends at the first zero of its header. */
    for (const char *mark; !error && (mark = strstr(text, NAME_MARK));) {
        error = ntl_file_write(handle, text, (size_t)(mark - text));
        error = error ? error : ntl_file_write(handle, name, strlen(name));
        text = mark + strlen(NAME_MARK);
    }
    return error ? error : ntl_file_write(handle, text, file->size - (size_t)(text - file->text));
}

static bool write_file(const struct project *project, const struct embedded_file *file)
{
    char path[NTL_PATH_BYTES];
    path_of(project, file, path);
    ntl_file handle;
    int error = ntl_file_create(path, &handle);
    if (error) {
        return complain("write", path, error);
    }
    error = write_text(handle, file, project->name);
    int late = ntl_file_close(handle);
    if (error || late) {
        ntl_path_remove(path);
        return complain("write", path, error ? error : late);
    }
    return true;
}

/* All of the files, or none. */
static bool write_project(struct project *project)
{
    char path[NTL_PATH_BYTES];
    for (size_t i = 0; i < project->file_count; i++) {
        path_of(project, &project->files[i], path);
        if (ntl_path_is_taken(path)) {
            fprintf(stderr, "ntl new: error: %s exists already, so nothing was written\n", path);
            return false;
        }
    }
    for (size_t i = 0; i < project->file_count; i++) {
        path_of(project, &project->files[i], path);
        if (!make_folders(path)) {
            return false;
        }
    }
    choose_name(project);
    size_t written = 0;
    while (written < project->file_count && write_file(project, &project->files[written])) {
        written++;
    }
    for (size_t i = 0; written < project->file_count && i < written; i++) {
        path_of(project, &project->files[i], path);
        ntl_path_remove(path);
    }
    return written == project->file_count;
}

static int refuse(const char *mistake, const char *argument)
{
    fprintf(stderr, "ntl new: %s%s\nusage: ntl new FOLDER [--c]\n", mistake, argument);
    return EXIT_WRONG_CALL;
}

int command_new(int count, char **arguments)
{
    struct project project = {0};
    for (int i = 1; i < count; i++) {
        const char *argument = arguments[i];
        if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            fputs(HELP, stdout);
            return EXIT_SUCCESS;
        }
        if (strcmp(argument, "--c") == 0) {
            project.has_host = true;
        } else if (argument[0] == '-' || project.folder) {
            return refuse(argument[0] == '-' ? "there is no option " : "one folder too many: ",
                          argument);
        } else {
            project.folder = argument;
        }
    }
    if (!project.folder || !*project.folder) {
        return refuse("name a folder for the game", "");
    }
    if (strlen(project.folder) > MOST_FOLDER_BYTES) {
        return refuse("the folder's name is too long", "");
    }
    list_files(&project);
    if (!write_project(&project)) {
        return EXIT_FAILURE;
    }
    const char *quote = strpbrk(project.folder, " &;()'") ? "\"" : "";
    printf("Made a game. Play it, and edit its game.ntl as it runs:\n\n    ntl run %s%s%s\n", quote,
           project.folder, quote);
    if (project.has_host) {
        puts("\nOr build its C program, in that folder:\n\n"
             "    cmake -S . -B build && cmake --build build && build/game");
    }
    return EXIT_SUCCESS;
}
