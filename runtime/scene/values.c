#include "values.h"

#include "collections.h"
#include "schema/opened.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* From here on, a number with a point or an exponent may have been rounded to another integer. */
#define FIRST_INEXACT 9007199254740992.0

void ntl_scene_expect(scene_reader *reader, const scene_place *place, const char *wanted,
                      const json_t *value)
{
    bool is_wrapped = json_object_get(value, "type") && json_object_get(value, "value");
    ntl_scene_error_at(reader, place, "expected %s, not %s%s", wanted, ntl_scene_describe(value),
                       is_wrapped ? "; write the value alone, without a \"type\"" : "");
}

/* The same, for what is not written in quotes. */
static void expect_bare(scene_reader *reader, const scene_place *place, const char *wanted,
                        const json_t *value, bool would_fit)
{
    if (would_fit) {
        ntl_scene_error_at(
            reader, place, "expected %s, not a string; remove the quotes%s", wanted,
            strchr(json_string_value(value), ',') ? ", and write it as 1234.5, with no comma" : "");
    } else {
        ntl_scene_expect(reader, place, wanted, value);
    }
}

static bool is_quoted_number(const json_t *value)
{
    const char *text = json_string_value(value);
    return text && strpbrk(text, "0123456789") && !text[strspn(text, "-0123456789.,")];
}

typedef struct whole {
    uint64_t magnitude;
    bool is_negative;
    bool is_huge; /* beyond 64 bits */
} whole;

static bool parse_whole(const char *text, whole *number)
{
    number->is_negative = *text == '-';
    text += number->is_negative;
    if (!*text || text[strspn(text, "0123456789")]) {
        return false;
    }
    for (; *text; text++) {
        uint64_t digit = (uint64_t)(*text - '0');
        number->is_huge |= number->magnitude > (UINT64_MAX - digit) / 10;
        number->magnitude = number->magnitude * 10 + digit;
    }
    return true;
}

/* Many tools round a long number, so 64 bits may also be written as a string. */
static bool read_whole(scene_reader *reader, const scene_place *place, const json_t *value,
                       bool is_long, whole *number)
{
    if (json_is_integer(value)) {
        uint64_t bits = (uint64_t)json_integer_value(value);
        number->is_negative = json_integer_value(value) < 0;
        number->magnitude = number->is_negative ? 0 - bits : bits;
        return true;
    }
    if (!json_is_real(value)) {
        if (is_long && json_is_string(value) && parse_whole(json_string_value(value), number)) {
            return true;
        }
        expect_bare(reader, place, "a whole number", value, is_quoted_number(value));
        return false;
    }
    double real = json_real_value(value);
    if (floor(real) != real) {
        ntl_scene_error_at(reader, place, "expected a whole number, not one with a fraction");
        return false;
    }
    number->is_negative = real < 0;
    number->is_huge = fabs(real) >= FIRST_INEXACT;
    number->magnitude = number->is_huge ? 0 : (uint64_t)fabs(real);
    if (number->is_huge && is_long) {
        ntl_scene_error_at(reader, place,
                           "so large a number may have been rounded; write its digits without a "
                           "point or an exponent");
        return false;
    }
    return true;
}

static void store_integer(scene_target to, const ntl_type *type, uint64_t bits)
{
    const void *narrowed = type->size == 1   ? (void *)&(uint8_t){(uint8_t)bits}
                           : type->size == 2 ? (void *)&(uint16_t){(uint16_t)bits}
                           : type->size == 4 ? (void *)&(uint32_t){(uint32_t)bits}
                                             : (void *)&bits;
    memcpy(to.bytes, narrowed, type->size);
}

static void store_whole(scene_reader *reader, scene_target to, const ntl_type *type, whole number)
{
    bool is_signed = type->kind <= NTL_KIND_INT64;
    uint64_t most = UINT64_MAX >> (64 - 8 * type->size + is_signed);
    uint64_t least = is_signed ? most + 1 : 0;
    if (number.is_huge || number.magnitude > (number.is_negative ? least : most)) {
        ntl_scene_error_at(reader, to.place, "out of range: %s holds %s%" PRIu64 " to %" PRIu64,
                           type->name, is_signed ? "-" : "", least, most);
        return;
    }
    store_integer(to, type, number.is_negative ? 0 - number.magnitude : number.magnitude);
}

static void read_integer(scene_reader *reader, scene_target to, const ntl_type *type,
                         const json_t *value)
{
    whole number = {0};
    if (read_whole(reader, to.place, value, type->size == sizeof(uint64_t), &number)) {
        store_whole(reader, to, type, number);
    }
}

static bool is_name(const json_t *value)
{
    return json_is_string(value) && !is_quoted_number(value);
}

/* A family's name, or a number for bits that have none. */
static uint64_t read_family(scene_reader *reader, const scene_place *place, const json_t *value)
{
    static const ntl_type bits = {
        .name = "families", .kind = NTL_KIND_UINT64, .size = sizeof(uint64_t)};
    const char *name = json_string_value(value);
    uint64_t family = ntl_find_family(reader->schema, name);
    if (!json_is_number(value) && !name) {
        ntl_scene_expect(reader, place, "a family's name", value);
    } else if (!is_name(value)) {
        read_integer(reader, (scene_target){place, .bytes = (unsigned char *)&family}, &bits,
                     value);
    } else if (!family) {
        ntl_spelling guess = ntl_scene_guess(reader->report, name, SIZE_MAX);
        for (uint32_t i = 0; i < reader->schema->family_count; i++) {
            ntl_spelling_offer(&guess, reader->schema->families[i]);
        }
        ntl_scene_error_at(
            reader, place, "there is no family '%s'%s", ntl_scene_quote(name, SIZE_MAX).text,
            ntl_spelling_suggest(&guess, "; several are written [\"A\", \"B\"]").text);
    }
    return family;
}

static void read_families(scene_reader *reader, scene_target to, const ntl_type *type,
                          const json_t *value)
{
    if (json_is_number(value) || is_quoted_number(value)) {
        read_integer(reader, to, type, value);
        return;
    }
    const json_t *excepted = json_object_size(value) == 1 ? json_object_get(value, "except") : NULL;
    const json_t *list = excepted ? excepted : value;
    const scene_place inner = {to.place, .key = "except"};
    const scene_place *place = excepted ? &inner : to.place;
    uint64_t bits = is_name(list) ? read_family(reader, place, list) : 0;
    if (!is_name(list) && !json_is_array(list)) {
        ntl_scene_expect(reader, place, "families, as in [\"A\", \"B\"]", list);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        bits |= read_family(reader, &(scene_place){place, .index = i}, json_array_get(list, i));
    }
    uint32_t room = 8 * type->size - (type->kind < NTL_KIND_INT64);
    /* An unsigned field lacks the higher families anyway. */
    if (room < 64 && bits >> room && (!excepted || type->kind < NTL_KIND_INT64)) {
        ntl_scene_error_at(reader, to.place,
                           "out of range: %s holds only the first %" PRIu32 " families", type->name,
                           room);
    }
    store_integer(to, type, excepted ? ~bits : bits);
}

/* Whether it is families as they are written out. The level must still load when an edit of the
 * rules has left ntlc no sign that the field holds them. */
static bool lists_families(const scene_reader *reader, const json_t *value)
{
    bool is_list =
        json_is_array(value) && (!json_array_size(value) || is_name(json_array_get(value, 0)));
    return reader->schema->family_count && (is_list || json_object_get(value, "except"));
}

static double read_real(scene_reader *reader, const scene_place *place, const json_t *value)
{
    const char *word = json_is_string(value) ? json_string_value(value) : "";
    if (strcmp(word, "nan") == 0) {
        return (double)NAN;
    }
    if (strcmp(word + (*word == '-'), "inf") == 0) {
        return *word == '-' ? -HUGE_VAL : HUGE_VAL;
    }
    if (!json_is_number(value)) {
        bool is_word = *word && !is_quoted_number(value);
        expect_bare(reader, place, is_word ? "a number, \"inf\", \"-inf\" or \"nan\"" : "a number",
                    value, is_quoted_number(value));
    }
    return json_number_value(value);
}

static bool read_bool(scene_reader *reader, const scene_place *place, const json_t *value)
{
    const char *word = json_is_string(value) ? json_string_value(value) : "";
    if (!json_is_boolean(value)) {
        expect_bare(reader, place, "true or false", value,
                    strcmp(word, "true") == 0 || strcmp(word, "false") == 0);
    }
    return json_is_true(value);
}

static const char *read_string(scene_reader *reader, const scene_place *place, const json_t *value,
                               uint32_t capacity)
{
    if (!json_is_string(value)) {
        ntl_scene_expect(reader, place, "a string", value);
    } else if (json_string_length(value) > capacity) {
        ntl_scene_error_at(reader, place,
                           "the string has %zu bytes, and there is room for %" PRIu32,
                           json_string_length(value), capacity);
    } else {
        return json_string_value(value);
    }
    return "";
}

static void read_vector(scene_reader *reader, scene_target to, const ntl_type *type,
                        const json_t *value)
{
    static const char *const lanes[] = {"x", "y", "z", "w"};
    size_t count = (size_t)(type->kind - NTL_KIND_VEC2) + 2;
    bool is_array = json_is_array(value);
    bool fits = (is_array ? json_array_size(value) : json_object_size(value)) == count;
    for (size_t i = 0; fits && i < count && i < sizeof lanes / sizeof *lanes; i++) {
        const json_t *lane = is_array ? json_array_get(value, i) : json_object_get(value, lanes[i]);
        fits = lane != NULL;
        if (fits) {
            scene_place place = {to.place, is_array ? NULL : lanes[i], .index = i};
            ((float *)to.bytes)[i] = (float)read_real(reader, &place, lane);
        }
    }
    if (!fits) {
        ntl_scene_error_at(reader, to.place, "a %s is %zu numbers, as in [%.*s]", type->name, count,
                           (int)(3 * count - 2), "1, 2, 3, 4");
    }
}

/* The end of a message about a path: an entity with that key elsewhere, or a similar key here. */
static ntl_advice suggest_entity(const scene_reader *reader, uint32_t parent, const char *step)
{
    const ntl_scene *scene = reader->scene;
    size_t length = strcspn(step, "/");
    ntl_spelling guess = ntl_scene_guess(reader->report, step, length);
    uint32_t sibling_of = reader->number ? ntl_scene_entry(scene, reader->number)->parent : 0;
    bool is_wanted = guess.distance != 0;
    uint32_t namesake = 0;
    for (uint32_t number = 1; is_wanted && number <= scene->count; number++) {
        const scene_entry *entry = ntl_scene_entry(scene, number);
        bool is_near = entry->parent == sibling_of || entry->parent == reader->number;
        if (entry->parent == parent) {
            ntl_spelling_offer(&guess, entry->key);
        } else if (strncmp(entry->key, step, length) == 0 && !entry->key[length] &&
                   (!namesake || is_near)) {
            namesake = number;
        }
    }
    if (!namesake) {
        return ntl_spelling_suggest(&guess, "");
    }
    scene_quote path = ntl_scene_spell_place(scene, &(scene_place){.index = namesake});
    return ntl_spelling_suggest(&(ntl_spelling){.nearest = path.text}, "");
}

static void read_reference(scene_reader *reader, scene_target to, const json_t *value)
{
    const char *path = json_string_value(value);
    if (!path || !*path) {
        ntl_scene_error_at(reader, to.place, "expected an entity's path or null, not %s",
                           path ? "an empty string" : ntl_scene_describe(value));
        return;
    }
    ntl_tree_reference reference = {to.component, to.offset, reader->number};
    const char *step = ntl_scene_follow(reader->scene, path, &reference.target);
    bool is_found = !step && (reference.target || reader->has_parent);
    if (is_found && to.is_outside) {
        *(ntl_entity *)to.bytes = ntl_tree_target(reference.target);
    } else if (is_found) {
        ntl_scene_push(&reader->arena, &reader->references, &reference, sizeof reference);
    } else if (!step) {
        ntl_scene_error_at(reader, to.place,
                           "'%s' is the parent that the scene is loaded under, and it has none",
                           ntl_scene_quote(path, SIZE_MAX).text);
    } else if (!reference.target || !ntl_scene_sketch(reader, reference.target)->is_unknown) {
        scene_place reached = {.index = reference.target};
        ntl_scene_error_at(reader, to.place, "the path '%s' leads nowhere: %s has no '%s'%s",
                           ntl_scene_quote(path, SIZE_MAX).text,
                           reference.target ? ntl_scene_spell_place(reader->scene, &reached).text
                                            : "the top of the file",
                           ntl_scene_quote(step, strcspn(step, "/")).text,
                           suggest_entity(reader, reference.target, step).text);
    }
}

static ntl_id read_prototype(scene_reader *reader, const scene_place *place, const json_t *value)
{
    const char *name = json_string_value(value);
    ntl_id id = name ? ntl_scene_look_up(&reader->vocabulary, NTL_FIRST_PROTOTYPE, name) : 0;
    if (!name) {
        ntl_scene_expect(reader, place, "a prototype's name or null", value);
    } else if (!id) {
        ntl_spelling guess = ntl_scene_guess(reader->report, name, SIZE_MAX);
        ntl_scene_offer_all(&guess, reader->schema, NTL_FIRST_PROTOTYPE);
        ntl_scene_error_at(reader, place, "there is no prototype '%s'%s",
                           ntl_scene_quote(name, SIZE_MAX).text,
                           ntl_spelling_suggest(&guess, "").text);
    }
    return id;
}

/* The member or field that a word is nearest to, or else the first few that there are. */
static ntl_advice suggest_within(const scene_reader *reader, const ntl_type *type, const char *word)
{
    enum {
        LIST_BYTES = 100
    };
    ntl_spelling guess = ntl_scene_guess(reader->report, word, SIZE_MAX);
    char list[LIST_BYTES + sizeof ", ..."] = "; it has none";
    size_t used = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        const char *name =
            type->kind == NTL_KIND_ENUM ? type->members[i].name : type->fields[i].name;
        if (ntl_is_removed_name(name)) {
            continue;
        }
        ntl_spelling_offer(&guess, name);
        if (used < LIST_BYTES) {
            bool fits = used + sizeof "; it has " + strlen(name) < LIST_BYTES;
            int length = snprintf(list + used, sizeof list - used, "%s%s",
                                  used ? ", " : "; it has ", fits ? name : "...");
            used = fits ? used + (size_t)length : LIST_BYTES;
        }
    }
    return ntl_spelling_suggest(&guess, list);
}

static int32_t read_enum(scene_reader *reader, const scene_place *place, const ntl_type *type,
                         const json_t *value)
{
    const char *name = json_string_value(value);
    const ntl_enum_member *member = name ? ntl_scene_member(type, name) : NULL;
    if (member) {
        return member->value;
    }
    if (name) {
        ntl_scene_error_at(reader, place, "%s has no member '%s'%s", type->name,
                           ntl_scene_quote(name, SIZE_MAX).text,
                           suggest_within(reader, type, name).text);
        return 0;
    }
    json_int_t number = json_integer_value(value);
    const char *meant = number == (int32_t)number ? ntl_member_name(type, (int32_t)number) : NULL;
    ntl_scene_error_at(reader, place, "expected a member of %s by name, such as \"%s\", not %s",
                       type->name, meant ? meant : type->members[0].name,
                       ntl_scene_describe(value));
    return 0;
}

static bool check_object(scene_reader *reader, const scene_place *place, const ntl_type *type,
                         const json_t *value)
{
    if (!json_is_object(value)) {
        ntl_scene_error_at(reader, place, "expected an object, as in {%s%s%s}, not %s",
                           type->count ? "\"" : "", type->count ? type->fields[0].name : "",
                           type->count ? "\": ..." : "", ntl_scene_describe(value));
    }
    return json_is_object(value);
}

/* The field that a key of the object names, or NULL. */
static const ntl_field *find_field(scene_reader *reader, const scene_place *place,
                                   const ntl_type *type, const json_t *object)
{
    const ntl_field *field = ntl_scene_field(type, place->key);
    if (!field) {
        ntl_scene_error_at(reader, place, "%s has no field '%s'%s", type->name,
                           ntl_scene_quote(place->key, SIZE_MAX).text,
                           suggest_within(reader, type, place->key).text);
        return NULL;
    }
    const char *const *former = field->former_names;
    for (const char *name = field->name; strcmp(name, place->key) != 0; name = *former++) {
        if (json_object_get(object, name)) {
            ntl_scene_error_at(reader, place, "this field is also given as '%s'", name);
            return NULL;
        }
    }
    return field;
}

/* As everywhere in NTL, a struct is replaced whole: what is left out takes its defaults. */
static void read_struct(scene_reader *reader, scene_target to, const ntl_type *type, json_t *object)
{
    memcpy(to.bytes, type->defaults, type->size);
    check_object(reader, to.place, type, object);
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        scene_place place = {to.place, .key = key};
        const ntl_field *field = find_field(reader, &place, type, object);
        if (field) {
            memset(to.bytes + field->offset, 0, field->type->size);
            to.is_families = field->families;
            ntl_scene_read_value(reader, ntl_scene_inside(to, &place, field->offset), field->type,
                                 value);
        }
    }
}

void ntl_scene_read_value(scene_reader *reader, scene_target to, const ntl_type *type,
                          json_t *value)
{
    switch (type->kind) {
    case NTL_KIND_BOOL:
        *(bool *)to.bytes = read_bool(reader, to.place, value);
        break;
    case NTL_KIND_FLOAT:
        *(float *)to.bytes = (float)read_real(reader, to.place, value);
        break;
    case NTL_KIND_DOUBLE:
        *(double *)to.bytes = read_real(reader, to.place, value);
        break;
    case NTL_KIND_STRING: {
        const char *text = read_string(reader, to.place, value, type->count);
        memcpy(to.bytes, text, strlen(text) + 1);
        break;
    }
    case NTL_KIND_GROWING_STRING: {
        const char *text = read_string(reader, to.place, value, UINT32_MAX);
        uint32_t length = (uint32_t)strlen(text);
        *(ntl_text *)to.bytes =
            (ntl_text){length, .bytes = ntl_scene_keep(&reader->arena, text, length + 1)};
        break;
    }
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        read_vector(reader, to, type, value);
        break;
    case NTL_KIND_ENTITY:
        if (!json_is_null(value)) {
            read_reference(reader, to, value);
        }
        break;
    case NTL_KIND_PROTOTYPE:
        *(ntl_id *)to.bytes = json_is_null(value) ? 0 : read_prototype(reader, to.place, value);
        break;
    case NTL_KIND_ENUM:
        *(int32_t *)to.bytes = read_enum(reader, to.place, type, value);
        break;
    case NTL_KIND_STRUCT:
        read_struct(reader, to, type, value);
        break;
    case NTL_KIND_ARRAY:
    case NTL_KIND_LIST:
    case NTL_KIND_GROWING_LIST:
    case NTL_KIND_MAP:
    case NTL_KIND_MESSAGE:
        ntl_scene_read_collection(reader, to, type, value);
        break;
    default:
        to.is_families = to.is_families || lists_families(reader, value);
        (to.is_families ? read_families : read_integer)(reader, to, type, value);
        break;
    }
}

void ntl_scene_read_key(scene_reader *reader, scene_target to, const ntl_type *type)
{
    const char *key = to.place->key;
    whole number = {0};
    if (type->kind >= NTL_KIND_INT8 && type->kind <= NTL_KIND_UINT64) {
        if (parse_whole(key, &number)) {
            store_whole(reader, to, type, number);
        } else {
            ntl_scene_error_at(reader, to.place, "expected a key that is a whole number");
        }
        return;
    }
    json_t *value = json_string(key);
    reader->arena.has_run_out |= !value;
    if (value) {
        ntl_scene_read_value(reader, to, type, value);
    }
    json_decref(value);
}

void ntl_scene_read_fields(scene_reader *reader, const scene_place *place, ntl_id component,
                           json_t *object)
{
    const ntl_type *type =
        component ? ntl_type_of(reader->schema, component) : reader->schema->globals;
    check_object(reader, place, type, object);
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        scene_place inner = {place, .key = key};
        const ntl_field *field = find_field(reader, &inner, type, object);
        void *bytes = field ? ntl_scene_allocate(&reader->arena, field->type->size) : NULL;
        if (bytes) {
            ntl_initializer set = {component, field->offset, field->type->size, bytes};
            scene_target to = {&inner, component, field->offset, bytes,
                               .is_families = field->families};
            ntl_scene_read_value(reader, to, field->type, value);
            ntl_scene_push(&reader->arena, &reader->initializers, &set, sizeof set);
        }
    }
}

void ntl_scene_read_attribute(scene_reader *reader, const scene_place *place, const json_t *value,
                              ntl_attribute *attribute)
{
    static const ntl_type integer = {
        .name = "an integer", .kind = NTL_KIND_INT64, .size = sizeof(int64_t)};
    if (!value) {
        ntl_scene_error_at(reader, place, "an attribute needs a \"value\"");
    } else if (attribute->kind == NTL_ATTRIBUTE_INTEGER) {
        scene_target to = {.place = place, .bytes = (unsigned char *)&attribute->as.integer};
        read_integer(reader, to, &integer, value);
    } else if (attribute->kind == NTL_ATTRIBUTE_FLOAT) {
        attribute->as.real = read_real(reader, place, value);
    } else if (attribute->kind == NTL_ATTRIBUTE_STRING) {
        attribute->as.string = read_string(reader, place, value, NTL_MAX_ATTRIBUTE_STRING_BYTES);
    } else {
        attribute->as.boolean = read_bool(reader, place, value);
    }
}
