#include "aseprite.h"

#include "json/json.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Aseprite keeps both in 16 bits. */
    LONGEST_DURATION = 65535,
    MOST_REPEATS = 65535,
    PLACE_BYTES = 32
};

typedef struct reader {
    ntl_aseprite *sheet;
    char *mistake;
    char place[PLACE_BYTES]; /* such as "frame 3: " */
} reader;

NTL_PRINTF(2, 3) static bool refuse(reader *in, const char *format, ...)
{
    size_t length = (size_t)snprintf(in->mistake, NTL_ASEPRITE_MISTAKE_BYTES, ": %s", in->place);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->mistake + length, NTL_ASEPRITE_MISTAKE_BYTES - length, format, arguments);
    va_end(arguments);
    return false;
}

static bool read_integer(reader *in, const json_t *object, const char *key, int32_t least,
                         int32_t most, int32_t *result)
{
    const json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    if (!json_is_number(value) || number < least || number > most || number != (int32_t)number) {
        return refuse(in, "'%s' must be a whole number from %d to %d", key, (int)least, (int)most);
    }
    *result = (int32_t)number;
    return true;
}

/* Two lengths of the object at `key`, each named by a letter. */
static bool read_pair(reader *in, const json_t *frame, const char *key, const char *letters,
                      ntl_vec2 *pair)
{
    const json_t *object = json_object_get(frame, key);
    if (!json_is_object(object)) {
        return refuse(in, "'%s' must be an object", key);
    }
    int32_t lengths[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        const char name[] = {letters[i], '\0'};
        if (!read_integer(in, object, name, 0, NTL_ASEPRITE_LONGEST_SIDE, &lengths[i])) {
            return false;
        }
    }
    *pair = (ntl_vec2){(float)lengths[0], (float)lengths[1]};
    return true;
}

static bool read_name(reader *in, const json_t *object, const char *key, char *name)
{
    const char *text = json_string_value(json_object_get(object, key));
    if (!text || strlen(text) >= NTL_ASEPRITE_NAME_BYTES) {
        return refuse(in, "'%s' must be a text of up to %d bytes", key,
                      NTL_ASEPRITE_NAME_BYTES - 1);
    }
    memcpy(name, text, strlen(text) + 1);
    return true;
}

static bool read_frame(reader *in, const json_t *value)
{
    ntl_aseprite *sheet = in->sheet;
    snprintf(in->place, sizeof in->place, "frame %u: ", (unsigned)sheet->frame_count);
    if (json_is_true(json_object_get(value, "rotated"))) {
        return refuse(in, "rotated frames are not supported");
    }
    ntl_aseprite_frame frame = {0};
    ntl_vec2 corner = {0};
    int32_t duration = 0;
    if (!read_pair(in, value, "frame", "xy", &corner) ||
        !read_pair(in, value, "frame", "wh", &frame.size) ||
        !read_integer(in, value, "duration", 1, LONGEST_DURATION, &duration)) {
        return false;
    }
    frame.region = (ntl_rect){corner.x, corner.y, frame.size.x, frame.size.y};
    if (json_is_true(json_object_get(value, "trimmed")) &&
        (!read_pair(in, value, "spriteSourceSize", "xy", &frame.inset) ||
         !read_pair(in, value, "sourceSize", "wh", &frame.size))) {
        return false;
    }
    frame.start = sheet->frame_count ? sheet->frames[sheet->frame_count - 1].end : 0;
    frame.end = frame.start + duration;
    sheet->frames[sheet->frame_count++] = frame;
    return true;
}

static bool read_frames(reader *in, json_t *frames)
{
    size_t count = json_array_size(frames) + json_object_size(frames);
    if (count < 1 || count > NTL_ASEPRITE_MOST_FRAMES) {
        return refuse(in, "'frames' must hold 1 to %d frames, as Aseprite exports them",
                      NTL_ASEPRITE_MOST_FRAMES);
    }
    in->sheet->frames = calloc(count, sizeof *in->sheet->frames);
    if (!in->sheet->frames) {
        return refuse(in, "out of memory");
    }
    /* Jansson keeps an object's members in the order of the text. */
    void *member = json_object_iter(frames);
    for (size_t i = 0; i < count; i++) {
        if (!read_frame(in, member ? json_object_iter_value(member) : json_array_get(frames, i))) {
            return false;
        }
        member = json_object_iter_next(frames, member);
    }
    in->place[0] = '\0';
    return true;
}

static bool read_direction(reader *in, const json_t *value, ntl_aseprite_tag *tag)
{
    static const char *const NAMES[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    const json_t *direction = json_object_get(value, "direction");
    const char *name = direction ? json_string_value(direction) : NAMES[0];
    for (size_t i = 0; name && i < sizeof NAMES / sizeof *NAMES; i++) {
        if (strcmp(name, NAMES[i]) == 0) {
            tag->reverses = i % 2;
            tag->bounces = i / 2 && tag->from != tag->to;
            return true;
        }
    }
    return refuse(in, "'direction' must be forward, reverse, pingpong or pingpong_reverse");
}

/* Aseprite writes this number in quotes. */
static bool read_repeat(reader *in, const json_t *value, ntl_aseprite_tag *tag)
{
    const json_t *repeat = json_object_get(value, "repeat");
    const char *text = json_string_value(repeat);
    size_t digits = text ? strspn(text, "0123456789") : 0;
    long number = digits && digits < sizeof "65535" && !text[digits] ? strtol(text, NULL, 10) : -1;
    if (number >= 0 && number <= MOST_REPEATS) {
        tag->repeat = (int32_t)number;
        return true;
    }
    return !repeat || read_integer(in, value, "repeat", 0, MOST_REPEATS, &tag->repeat);
}

static bool read_tags(reader *in, const json_t *tags)
{
    ntl_aseprite *sheet = in->sheet;
    size_t count = json_array_size(tags);
    if ((tags && !json_is_array(tags)) || count > NTL_ASEPRITE_MOST_TAGS) {
        return refuse(in, "'frameTags' must be a list of up to %d tags", NTL_ASEPRITE_MOST_TAGS);
    }
    sheet->tags = calloc(count + 1, sizeof *sheet->tags);
    if (!sheet->tags) {
        return refuse(in, "out of memory");
    }
    int32_t last = (int32_t)sheet->frame_count - 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_array_get(tags, i);
        ntl_aseprite_tag *tag = &sheet->tags[i];
        snprintf(in->place, sizeof in->place, "tag %u: ", (unsigned)i);
        if (!read_name(in, value, "name", tag->name) ||
            !read_integer(in, value, "from", 0, last, &tag->from) ||
            !read_integer(in, value, "to", tag->from, last, &tag->to) ||
            !read_direction(in, value, tag) || !read_repeat(in, value, tag)) {
            return false;
        }
    }
    sheet->tags[count].to = last;
    sheet->tag_count = count + 1;
    return true;
}

static bool read_document(reader *in, const json_t *root)
{
    const json_t *meta = json_object_get(root, "meta");
    return read_frames(in, json_object_get(root, "frames")) &&
           (!json_object_get(meta, "image") || read_name(in, meta, "image", in->sheet->image)) &&
           read_tags(in, json_object_get(meta, "frameTags"));
}

bool ntl_aseprite_read(ntl_aseprite *sheet, const void *data, size_t size,
                       char mistake[NTL_ASEPRITE_MISTAKE_BYTES])
{
    *sheet = (ntl_aseprite){0};
    reader in = {.sheet = sheet, .mistake = mistake};
    if (size > NTL_ASEPRITE_MOST_BYTES) {
        return refuse(&in, "it has more than %d bytes", NTL_ASEPRITE_MOST_BYTES);
    }
    ntl_json json;
    ntl_status status = ntl_json_open(&json, NULL, data, size, &(ntl_json_advice){0});
    if (status == NTL_NO_MEMORY) {
        refuse(&in, "out of memory");
    } else if (status != NTL_OK) {
        ntl_json_position at = ntl_json_position_of(&json, json.offset);
        snprintf(mistake, NTL_ASEPRITE_MISTAKE_BYTES, ":%u:%u: %s", (unsigned)at.line,
                 (unsigned)at.column, json.mistake);
    }
    bool is_read = status == NTL_OK && read_document(&in, json.value);
    ntl_json_close(&json);
    if (!is_read) {
        ntl_aseprite_free(sheet);
    }
    return is_read;
}

void ntl_aseprite_free(ntl_aseprite *sheet)
{
    free(sheet->frames);
    free(sheet->tags);
    *sheet = (ntl_aseprite){0};
}

const ntl_aseprite_tag *ntl_aseprite_find(const ntl_aseprite *sheet, const char *name)
{
    for (size_t i = 0; i < sheet->tag_count; i++) {
        if (strcmp(sheet->tags[i].name, name) == 0) {
            return &sheet->tags[i];
        }
    }
    return NULL;
}

/* In milliseconds: a pass over all of a tag's frames, and the frames that it begins and ends on. */
typedef struct pass {
    int64_t whole, first, last;
} pass;

static pass pass_of(const ntl_aseprite *sheet, const ntl_aseprite_tag *tag)
{
    const ntl_aseprite_frame *from = &sheet->frames[tag->from];
    const ntl_aseprite_frame *to = &sheet->frames[tag->to];
    const ntl_aseprite_frame *first = tag->reverses ? to : from;
    const ntl_aseprite_frame *last = tag->reverses ? from : to;
    return (pass){to->end - from->start, first->end - first->start, last->end - last->start};
}

/* A bounce shows the frames at which it turns only once. */
static int64_t cycle_of(const ntl_aseprite_tag *tag, pass one)
{
    return tag->bounces ? 2 * one.whole - one.first - one.last : one.whole;
}

static int64_t length_of(const ntl_aseprite_tag *tag, pass one)
{
    if (!tag->repeat) {
        return cycle_of(tag, one);
    }
    if (!tag->bounces) {
        return tag->repeat * one.whole;
    }
    /* Each way counts as one repeat. */
    return tag->repeat / 2 * cycle_of(tag, one) + (tag->repeat % 2 ? one.whole : one.first);
}

double ntl_aseprite_seconds(const ntl_aseprite *sheet, const ntl_aseprite_tag *tag)
{
    return (double)length_of(tag, pass_of(sheet, tag)) / 1000;
}

const ntl_aseprite_frame *ntl_aseprite_frame_at(const ntl_aseprite *sheet,
                                                const ntl_aseprite_tag *tag, double seconds)
{
    pass one = pass_of(sheet, tag);
    int64_t end = length_of(tag, one) - 1;
    /* As early as std/draw.ntl counts a clip to be over. */
    double wanted = seconds * 1000 + 0.01;
    int64_t time = wanted >= (double)end ? end : wanted > 0 ? (int64_t)wanted : 0;
    time %= cycle_of(tag, one);
    time = time < one.whole ? time : 2 * one.whole - one.last - 1 - time;
    time = sheet->frames[tag->from].start + (tag->reverses ? one.whole - 1 - time : time);

    int32_t low = tag->from;
    for (int32_t high = tag->to; low < high;) {
        int32_t middle = (low + high) / 2;
        if (sheet->frames[middle].end <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &sheet->frames[low];
}
