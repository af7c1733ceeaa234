/* Nothing here allocates while a file is open, since running out of memory would leak it. */
#include "files.h"

#include "order.h"
#include "path.h"
#include "platform.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *identify(const struct file_system *self, struct arena *arena, const char *path)
{
    (void)self;
    ntl_file_facts facts;
    return ntl_path_examine(path, &facts) == 0
               ? arena_format(arena, "%" PRIx64 ":%" PRIx64, facts.device, facts.number)
               : NULL;
}

static const char *not_plain(ntl_file_kind kind)
{
    return kind == NTL_FILE_KIND_FOLDER ? "it is a folder" : "it is not a plain file";
}

static const char *problem_of(int code)
{
    return code ? strerror(code) : NULL;
}

static const char *too_large(struct arena *arena, size_t limit)
{
    return arena_format(arena, "it is larger than the limit of %zu bytes", limit);
}

static struct file_contents read_up_to(struct arena *arena, const char *path, size_t limit)
{
    ntl_file_facts facts;
    int code = ntl_path_examine(path, &facts);
    if (code || facts.kind != NTL_FILE_KIND_PLAIN) {
        return (struct file_contents){.problem = code ? strerror(code) : not_plain(facts.kind)};
    }
    if (facts.size > limit) {
        return (struct file_contents){.problem = too_large(arena, limit)};
    }
    char *bytes = arena_allocate(arena, (size_t)facts.size + 1);
    ntl_file file;
    code = ntl_file_open(path, &file);
    if (code) {
        return (struct file_contents){.problem = strerror(code)};
    }
    size_t size = 0;
    for (size_t count = 1; count > 0 && size < facts.size; size += count) {
        code = ntl_file_read(file, bytes + size, (size_t)facts.size - size, &count);
    }
    ntl_file_close(file);
    return (struct file_contents){.bytes = bytes, size, problem_of(code)};
}

static struct file_contents read_source(const struct file_system *self, struct arena *arena,
                                        const char *path)
{
    (void)self;
    return read_up_to(arena, path, SOURCE_MAX_SIZE);
}

const struct file_system disk_file_system = {identify, read_source};

static bool is_unchanged(struct arena *arena, const struct output_file *output)
{
    struct file_contents old = read_up_to(arena, output->path, output->size);
    return old.bytes && !old.problem && old.size == output->size &&
           memcmp(old.bytes, output->bytes, old.size) == 0;
}

/* A failure shows when the file itself is opened. */
static void create_folders_of(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ntl_folder_create(path);
        *slash = '/';
    }
}

static bool report_writing(struct diagnostics *diagnostics, const char *path, const char *problem)
{
    if (problem) {
        diagnose(diagnostics, DIAGNOSTIC_FILE, (struct span){0}, "cannot write '%s': %s", path,
                 problem);
    }
    return !problem;
}

/* Returns a problem or NULL. */
static const char *write_draft(const struct output_file *output, char *draft)
{
    ntl_file_facts facts;
    if (ntl_path_examine(output->path, &facts) == 0 && facts.kind != NTL_FILE_KIND_PLAIN) {
        return not_plain(facts.kind);
    }
    create_folders_of(draft);
    ntl_file file;
    int code = ntl_file_create(draft, &file);
    if (code) {
        return strerror(code);
    }
    code = ntl_file_write(file, output->bytes, output->size);
    int closing = ntl_file_close(file);
    return problem_of(code ? code : closing);
}

struct batch {
    output_list outputs;
    char **drafts; /* NULL for an output that would not change. */
    const char *failed_path;
    const char *problem;
};

static void write_batch(void *user)
{
    struct batch *batch = user;
    const struct output_file *outputs = batch->outputs.items;
    char **drafts = batch->drafts;
    for (size_t i = 0; !batch->problem && i < batch->outputs.count; i++) {
        batch->failed_path = outputs[i].path;
        batch->problem = drafts[i] ? write_draft(&outputs[i], drafts[i]) : NULL;
    }
    for (size_t i = 0; i < batch->outputs.count; i++) {
        if (drafts[i] && !batch->problem) {
            batch->failed_path = outputs[i].path;
            batch->problem = problem_of(ntl_path_rename(drafts[i], outputs[i].path));
        }
        if (drafts[i] && batch->problem) {
            ntl_path_remove(drafts[i]);
        }
    }
}

bool files_write(struct diagnostics *diagnostics, output_list outputs)
{
    struct arena *arena = diagnostics->arena;
    struct batch batch = {outputs, .drafts = ARENA_NEW_ARRAY(arena, char *, outputs.count)};
    for (size_t i = 0; i < outputs.count; i++) {
        if (!is_unchanged(arena, &outputs.items[i])) {
            batch.drafts[i] =
                arena_format(arena, "%s.%lu.tmp", outputs.items[i].path, platform_process_number());
        }
    }
    platform_run_undisturbed(write_batch, &batch);
    return report_writing(diagnostics, batch.failed_path, batch.problem);
}

struct rewriting {
    struct output_file output;
    const char *problem;
};

static void rewrite(void *user)
{
    struct rewriting *rewriting = user;
    struct output_file output = rewriting->output;
    /* Renaming would get past this, and version control often marks a locked file so. */
    rewriting->problem = ntl_path_is_read_only(output.path)
                             ? "it is read-only"
                             : problem_of(ntl_file_replace(output.path, output.bytes, output.size));
}

bool file_rewrite(struct diagnostics *diagnostics, struct output_file output)
{
    struct rewriting rewriting = {.output = output};
    platform_run_undisturbed(rewrite, &rewriting);
    return report_writing(diagnostics, output.path, rewriting.problem);
}

struct file_contents read_standard_input(struct arena *arena)
{
    struct text text = {.arena = arena};
    char buffer[BUFSIZ];
    while (text.length <= SOURCE_MAX_SIZE && !feof(stdin) && !ferror(stdin)) {
        text_append_bytes(&text, buffer, fread(buffer, 1, sizeof buffer, stdin));
    }
    const char *problem = text.length > SOURCE_MAX_SIZE ? too_large(arena, SOURCE_MAX_SIZE) : NULL;
    return (struct file_contents){
        .bytes = text_string(&text), text.length, ferror(stdin) ? strerror(errno) : problem};
}

const char *file_real_path(struct arena *arena, const char *path)
{
    char real[NTL_PATH_BYTES];
    if (ntl_path_resolve(path, real) == 0) {
        return arena_copy(arena, real, strlen(real));
    }
    if (ntl_path_resolve(path_directory(arena, path), real) == 0) {
        return path_join(arena, arena_copy(arena, real, strlen(real)), path_file_name(path));
    }
    return path_normalize(arena, path);
}

static void read_names(struct arena *arena, ntl_folder *folder, string_list *names)
{
    bool is_folder;
    for (const char *name; (name = ntl_folder_next(folder, &is_folder)) != NULL;) {
        if (*name != '.') {
            ARRAY_PUSH(arena, names, arena_format(arena, "%s%s", name, is_folder ? "/" : ""));
        }
    }
}

/* Closes the folder also if memory runs out. */
static void read_and_close(struct arena *arena, ntl_folder *folder, string_list *names)
{
    jmp_buf *outer = arena->out_of_memory;
    jmp_buf inner;
    arena->out_of_memory = &inner;
    if (setjmp(inner) != 0) {
        arena->out_of_memory = outer;
        ntl_folder_close(folder);
        longjmp(*outer, 1);
    }
    read_names(arena, folder, names);
    arena->out_of_memory = outer;
    ntl_folder_close(folder);
}

string_list folder_list(struct arena *arena, const char *path)
{
    string_list names = {0};
    ntl_folder *folder = ntl_folder_open(path);
    if (folder) {
        read_and_close(arena, folder, &names);
    }
    sort_strings(&names);
    return names;
}

bool terminal_wants_color(void)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return platform_stderr_is_terminal() && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}
