/* Tiled's custom properties. */
#include "reader.h"

#include <math.h>
#include <string.h>

enum {
    STRING,
    INTEGER,
    REAL,
    BOOL,
    COLOR,
    FILE_NAME,
    OBJECT,
    CLASS
};

static const char *const type_names[] = {"string", "int",    "float", "bool", "color",
                                         "file",   "object", "class", NULL};

/* The members of a class come without their types. */
static int guess_type(const json_t *value)
{
    return json_is_object(value)    ? CLASS
           : json_is_boolean(value) ? BOOL
           : json_is_integer(value) ? INTEGER
           : json_is_real(value)    ? REAL
                                    : STRING;
}

static bool fits(int type, const json_t *value)
{
    double number = json_number_value(value);
    switch (type) {
    case INTEGER:
    case OBJECT:
        return json_is_number(value) && number == floor(number) && fabs(number) <= 0x1p53;
    case REAL:
        return json_is_number(value);
    case BOOL:
        return json_is_boolean(value);
    case CLASS:
        return !value || json_is_object(value);
    default:
        return json_is_string(value);
    }
}

static void add(ntl_tiled_reader *reader, ntl_list_Std_MapProperty *list, ntl_text name, int type,
                json_t *value, int depth)
{
    if (!fits(type, value)) {
        ntl_tiled_fail(reader, "the property '%s' does not hold a value of the type %s", name.bytes,
                       type_names[type]);
    } else if (depth > NTL_TILEMAP_MAX_DEPTH) {
        ntl_tiled_fail(reader, "classes are more than %d deep", NTL_TILEMAP_MAX_DEPTH);
    } else if (list->count >= NTL_TILEMAP_MAX_PROPERTIES) {
        ntl_tiled_fail(reader, "it has more than %d properties", NTL_TILEMAP_MAX_PROPERTIES);
    } else if (type == CLASS) {
        for (void *at = json_object_iter(value); at && !reader->failed;
             at = json_object_iter_next(value, at)) {
            json_t *member = json_object_iter_value(at);
            add(reader, list, ntl_tiled_join(reader, name.bytes, ".", json_object_iter_key(at)),
                guess_type(member), member, depth + 1);
        }
    } else {
        Std_MapProperty *property = ntl_tiled_append(reader, list, sizeof *property);
        if (!property) {
            return;
        }
        const char *text = json_is_string(value) ? json_string_value(value) : "";
        property->Name = name;
        property->Text =
            type == FILE_NAME ? ntl_tiled_path(reader, text) : ntl_tiled_text(reader, text);
        property->Number = json_is_true(value) ? 1 : json_number_value(value);
        property->Kind = type == INTEGER  ? Std_MapValueKind_Integer
                         : type == REAL   ? Std_MapValueKind_Real
                         : type == BOOL   ? Std_MapValueKind_Bool
                         : type == OBJECT ? Std_MapValueKind_Object
                                          : Std_MapValueKind_Text;
    }
}

void ntl_tiled_read_properties(ntl_tiled_reader *reader, const json_t *object,
                               ntl_list_Std_MapProperty *list)
{
    const json_t *properties = ntl_tiled_objects(reader, object, "properties");
    for (size_t i = 0; i < json_array_size(properties) && !reader->failed; i++) {
        const json_t *json = json_array_get(properties, i);
        json_t *value = json_object_get(json, "value");
        ntl_text name = ntl_tiled_text(reader, ntl_tiled_string(reader, json, "name"));
        int type = json_object_get(json, "type")
                       ? ntl_tiled_choice(reader, json, "type", type_names)
                       : guess_type(value);
        add(reader, list, name, type, value, 0);
    }
}

static bool same_letters(const char *a, const char *b)
{
    for (; *a && (*a | 0x20) == (*b | 0x20) && *b; a++) {
        b++;
    }
    return !*a && !*b;
}

const Std_MapProperty *ntl_tiled_setting(ntl_tiled_reader *reader,
                                         const ntl_list_Std_MapProperty *list, const char *name,
                                         Std_MapValueKind kind)
{
    for (size_t i = list->count; i-- > 0;) {
        const Std_MapProperty *property = &list->items[i];
        if (same_letters(ntl_text_of(&property->Name), name)) {
            if (property->Kind == kind) {
                return property;
            }
            ntl_tiled_fail(reader, "the property '%s' must have the type %s", property->Name.bytes,
                           kind == Std_MapValueKind_Bool ? "bool" : "int");
        }
    }
    return NULL;
}

bool ntl_tiled_flag(ntl_tiled_reader *reader, const ntl_list_Std_MapProperty *list,
                    const char *name, bool otherwise)
{
    const Std_MapProperty *property = ntl_tiled_setting(reader, list, name, Std_MapValueKind_Bool);
    return property ? property->Number != 0 : otherwise;
}
