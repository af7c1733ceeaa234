#include "sheets.h"

#include "base/assets.h"
#include "base/hash.h"
#include "components.h"
#include "platform/files.h"

#include <ntl/context.h>
#include <ntl/extension.h>
#include <ntl/files.h>
#include <ntl/sdl/picture.h>

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void empty(ntl_sheet_file *sheet)
{
    ntl_aseprite_free(&sheet->contents);
    free(sheet->image);
    sheet->image = NULL;
    sheet->largest = (ntl_vec2){0};
    sheet->missing_tags = 0;
}

static void close_sheets(ntl_context *context, void *state)
{
    (void)context;
    ntl_sheets *sheets = state;
    for (ntl_sheet_file *sheet = atomic_load(&sheets->first), *next; sheet; sheet = next) {
        next = sheet->next;
        empty(sheet);
        ntl_watch_close(&sheet->file);
        free(sheet);
    }
}

ntl_sheets *ntl_sheets_of(ntl_context *context)
{
    static const ntl_extension extension = {.size = sizeof(ntl_sheets), .close = close_sheets};
    return ntl_context_extension(context, &extension);
}

NTL_PRINTF(3, 4)
static void complain(const ntl_sheets *sheets, ntl_context *context, const char *format, ...)
{
    char text[NTL_NOTICE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (sheets->notices) {
        ntl_complain(sheets->notices, NTL_DAMAGED, "%s", text);
    } else {
        ntl_context_fail(context, "%s", text);
    }
}

/* Returns zero or a value of errno. Of a file that is too large, it reads enough to tell. */
static int read_bytes(const char *path, ntl_buffer *bytes)
{
    ntl_file file;
    int code = ntl_file_open(path, &file);
    if (code) {
        return code;
    }
    uint64_t size = SDL_min(ntl_file_examine(file).size, NTL_ASEPRITE_MOST_BYTES + 1);
    char *data = ntl_buffer_extend(bytes, (size_t)size);
    code = data ? 0 : ENOMEM;
    bytes->size = 0;
    for (size_t count = 1; !code && count && bytes->size < size;) {
        code = ntl_file_read(file, data + bytes->size, (size_t)size - bytes->size, &count);
        bytes->size += code ? 0 : count;
    }
    ntl_file_close(file);
    return code;
}

static void name_image(ntl_sheet_file *sheet)
{
    /* Older releases of Aseprite wrote the whole path, of a file that lies beside the JSON. */
    const char *image = sheet->contents.image;
    if (image[0] == '/' || strchr(image, ':')) {
        for (const char *at = image; *at; at++) {
            image = *at == '/' || *at == '\\' ? at + 1 : image;
        }
    }
    const char *slash = strrchr(sheet->name, '/');
    int folder = slash ? (int)(slash + 1 - sheet->name) : 0;
    size_t size = (size_t)folder + strlen(image) + 1;
    sheet->image = *image ? malloc(size) : NULL;
    if (sheet->image) {
        snprintf(sheet->image, size, "%.*s%s", folder, sheet->name, image);
        for (char *at = sheet->image; (at = strchr(at, '\\'));) {
            *at = '/';
        }
    }
}

static char *find_path(const ntl_sheets *sheets, ntl_context *context, const char *name,
                       const char **refusal)
{
    const ntl_schema *schema = ntl_context_schema(context);
    const ntl_asset_folders folders = {sheets->folder, schema->mods, schema->mod_count};
    return ntl_find_asset(&folders, name, refusal);
}

static void read_sheet(const ntl_sheets *sheets, ntl_context *context, ntl_sheet_file *sheet)
{
    empty(sheet);
    char mistake[NTL_ASEPRITE_MISTAKE_BYTES] = "";
    const char *refusal;
    char *path = find_path(sheets, context, sheet->name, &refusal);
    ntl_buffer bytes = ntl_gateway_buffer(NULL);
    int code = path ? read_bytes(path, &bytes) : 0;
    if (!path) {
        complain(sheets, context, "'%s' %s", sheet->name, refusal);
    } else if (code) {
        ntl_file_explain(code, mistake, sizeof mistake);
        complain(sheets, context, "cannot read %s: %s", path, mistake);
    } else if (!ntl_aseprite_read(&sheet->contents, bytes.data, bytes.size, mistake)) {
        complain(sheets, context, "%s%s", path, mistake);
    }
    ntl_buffer_free(&bytes);
    free(path);
    name_image(sheet);
    for (size_t i = 0; i < sheet->contents.frame_count; i++) {
        const ntl_aseprite_frame *frame = &sheet->contents.frames[i];
        ntl_vec2 *largest = &sheet->largest;
        largest->x = fmaxf(largest->x, fmaxf(frame->size.x, frame->inset.x + frame->region.width));
        largest->y = fmaxf(largest->y, fmaxf(frame->size.y, frame->inset.y + frame->region.height));
    }
}

static ntl_sheet_file *add_sheet(ntl_sheets *sheets, ntl_context *context, const char *name)
{
    size_t size = strlen(name) + 1;
    ntl_sheet_file *sheet = calloc(1, sizeof *sheet + size);
    if (sheet) {
        memcpy(sheet->name, name, size);
        const char *refusal;
        char *path = find_path(sheets, context, name, &refusal);
        if (path) {
            ntl_watch_open(&sheet->file, NULL, path);
        }
        free(path);
        atomic_store(&sheet->is_stale, true);
        sheet->next = atomic_load(&sheets->first);
        atomic_store(&sheets->first, sheet);
    }
    return sheet;
}

ntl_sheet_file *ntl_sheets_find(ntl_sheets *sheets, ntl_context *context, const char *name)
{
    ntl_sheet_file *sheet = sheets->latest;
    if (!sheet || strcmp(sheet->name, name) != 0) {
        sheet = atomic_load(&sheets->first);
        while (sheet && strcmp(sheet->name, name) != 0) {
            sheet = sheet->next;
        }
        sheet = sheets->latest = sheet ? sheet : add_sheet(sheets, context, name);
    }
    if (sheet && atomic_load(&sheet->is_stale)) {
        atomic_store(&sheet->is_stale, false);
        read_sheet(sheets, context, sheet);
    }
    return sheet;
}

void ntl_sheets_refresh(ntl_sheets *sheets)
{
    for (ntl_sheet_file *sheet = atomic_load(&sheets->first); sheet; sheet = sheet->next) {
        if (ntl_watch_look(&sheet->file)) {
            ntl_notices_withdraw(sheets->notices, sheet->file.path);
            atomic_store(&sheet->is_stale, true);
        }
    }
}

/* As the header that ntlc writes for std/draw.ntl has them. */
typedef struct Std_ClipTiming {
    NTL_ALIGN_POINTER double Seconds;
    bool Loop;
} Std_ClipTiming;

NTL_API Std_ClipTiming Std_ReadClipTiming(ntl_context *context, const char *sheet,
                                          const char *clip);

Std_ClipTiming Std_ReadClipTiming(ntl_context *context, const char *sheet, const char *clip)
{
    ntl_sheets *sheets = ntl_sheets_of(context);
    ntl_sheet_file *file = sheets ? ntl_sheets_find(sheets, context, sheet) : NULL;
    if (!file) {
        ntl_context_fail(context, "out of memory for %s", sheet);
        return (Std_ClipTiming){0};
    }
    const ntl_aseprite_tag *tag = ntl_aseprite_find(&file->contents, clip);
    if (tag) {
        return (Std_ClipTiming){ntl_aseprite_seconds(&file->contents, tag), !tag->repeat};
    }
    uint64_t bit = UINT64_C(1) << ntl_hash_text(NTL_HASH_START, clip) % 64;
    if (file->contents.frame_count && !(file->missing_tags & bit)) {
        file->missing_tags |= bit;
        complain(sheets, context, "%s has no tag named '%s'",
                 file->file.path ? file->file.path : sheet, clip);
    }
    return (Std_ClipTiming){0};
}

static void read_clip_timing(ntl_context *context, const void *arguments, void *result)
{
    const char *sheet = arguments;
    *(Std_ClipTiming *)result = Std_ReadClipTiming(context, sheet, sheet + NTL_ASSET_NAME_BYTES);
}

const ntl_native *ntl_draw_natives(size_t *count)
{
    static const ntl_native natives[] = {{.name = "ReadClipTiming", .function = read_clip_timing}};
    if (count) {
        *count = sizeof natives / sizeof *natives;
    }
    return natives;
}
