/* Tilesets and templates in XML become the JSON that Tiled would have written for them. */
#include "reader.h"
#include "json/json.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

typedef struct element {
    json_t *value;     /* a reference of its own */
    const char *fills; /* the member that its text becomes, or NULL */
    bool is_property;
} element;

typedef struct converter {
    ntl_tiled_reader *reader;
    XML_Parser parser;
    json_t *root;
    element open[NTL_TILEMAP_MAX_DEPTH];
    size_t depth;
    ntl_buffer text;
} converter;

static bool is(const char *name, const char *other)
{
    return name && strcmp(name, other) == 0;
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names && !is(name, *names)) {
        names++;
    }
    return *names != NULL;
}

static void put(converter *self, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value)) {
        ntl_tiled_fail(self->reader, "out of memory");
    }
}

static void append(converter *self, json_t *object, const char *key, json_t *value)
{
    if (!json_is_array(json_object_get(object, key))) {
        put(self, object, key, json_array());
    }
    if (json_array_append_new(json_object_get(object, key), value)) {
        ntl_tiled_fail(self->reader, "out of memory");
    }
}

/* What is no number stays a string, for whoever needs a number to refuse. */
static json_t *number_of(const char *text, size_t length)
{
    ntl_json json = {0};
    if (length && strspn(text, "0123456789+-.eE") >= length) {
        ntl_json_open(&json, NULL, text, length, &(ntl_json_advice){0});
    }
    json_t *value = json.value ? json_incref(json.value) : json_stringn(text, length);
    ntl_json_close(&json);
    return value;
}

static json_t *value_of(const char *name, const char *text)
{
    static const char *const strings[] = {"name",  "type",  "class",      "source",   "value",
                                          "color", "trans", "fontfamily", "template", NULL};
    if ((is(name, "visible") || is(name, "wrap")) && (is(text, "0") || is(text, "1"))) {
        return json_boolean(*text == '1');
    }
    return is_among(name, strings) ? json_string(text) : number_of(text, strlen(text));
}

/* From "0,0 16,0 16,8". */
static void put_points(converter *self, json_t *object, const char *key, const char *text)
{
    put(self, object, key, json_array());
    while (text && *(text += strspn(text, " ")) && ntl_tiled_spend(self->reader, 1, 256)) {
        size_t length = strcspn(text, " ");
        size_t x = strcspn(text, ", ");
        size_t y = x + (x < length);
        json_t *point = json_object();
        put(self, point, "x", number_of(text, x));
        put(self, point, "y", number_of(text + y, length - y));
        append(self, object, key, point);
        text += length;
    }
}

static void put_image(converter *self, json_t *owner, const json_t *image)
{
    static const char *const keys[][2] = {{"source", "image"},
                                          {"width", "imagewidth"},
                                          {"height", "imageheight"},
                                          {"trans", "transparentcolor"}};
    if (!json_object_get(image, "source")) {
        ntl_tiled_fail(self->reader, "an embedded image is not supported; save it as a file");
    }
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        json_t *value = json_object_get(image, keys[i][0]);
        if (value) {
            put(self, owner, keys[i][1], json_incref(value));
        }
    }
}

/* Elements that are not named here, such as terrains, matter only to the editor. */
static void place(converter *self, const char *name, element *own, const element *parent)
{
    static const char *const members[] = {"tileoffset", "objectgroup", "text", "tileset", NULL};
    static const char *const marks[] = {"ellipse", "point", "capsule", NULL};
    if (is(name, "properties") || is(name, "animation")) {
        json_decref(own->value);
        *own = (element){.value = json_incref(parent->value)};
    } else if (is(name, "property")) {
        own->is_property = true;
        own->fills = json_object_get(own->value, "value") ? NULL : "value";
        append(self, parent->value, "properties", json_incref(own->value));
    } else if (is_among(name, members) || (is(name, "object") && self->depth == 1)) {
        own->fills = is(name, "text") ? "text" : NULL;
        put(self, parent->value, name, json_incref(own->value));
    } else if (is(name, "tile") || is(name, "object") || is(name, "frame")) {
        const char *key = is(name, "tile") ? "tiles" : is(name, "frame") ? "animation" : "objects";
        append(self, parent->value, key, json_incref(own->value));
    } else if (is_among(name, marks)) {
        put(self, parent->value, name, json_true());
    } else if (is(name, "polygon") || is(name, "polyline")) {
        put_points(self, parent->value, name,
                   json_string_value(json_object_get(own->value, "points")));
    } else if (is(name, "image")) {
        put_image(self, parent->value, own->value);
    }
}

static void XMLCALL begin(void *user, const char *name, const char **attributes)
{
    converter *self = user;
    if (self->depth == NTL_TILEMAP_MAX_DEPTH) {
        ntl_tiled_fail(self->reader, "its elements are more than %d deep", NTL_TILEMAP_MAX_DEPTH);
    }
    if (!ntl_tiled_spend(self->reader, 1, 256)) {
        XML_StopParser(self->parser, XML_FALSE);
        return;
    }
    element own = {.value = json_object()};
    for (; *attributes; attributes += 2) {
        put(self, own.value, attributes[0], value_of(attributes[0], attributes[1]));
    }
    if (self->depth) {
        place(self, name, &own, &self->open[self->depth - 1]);
    } else {
        put(self, own.value, "type", json_string(name));
        self->root = json_incref(own.value);
    }
    self->open[self->depth++] = own;
    self->text.size = 0;
}

static void XMLCALL hear_text(void *user, const char *text, int length)
{
    converter *self = user;
    if (self->depth && self->open[self->depth - 1].fills && length > 0) {
        char *end = ntl_buffer_extend(&self->text, (size_t)length);
        if (end) {
            memcpy(end, text, (size_t)length);
        } else {
            ntl_tiled_fail(self->reader, "out of memory");
        }
    }
}

/* In XML every value is text, and a class has a list of properties. */
static void type_property(converter *self, json_t *property)
{
    const char *type = json_string_value(json_object_get(property, "type"));
    const char *text = json_string_value(json_object_get(property, "value"));
    if (is(type, "class")) {
        json_t *members = json_object();
        const json_t *list = json_object_get(property, "properties");
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *member = json_array_get(list, i);
            put(self, members, ntl_tiled_string(self->reader, member, "name"),
                json_incref(json_object_get(member, "value")));
        }
        put(self, property, "value", members);
    } else if (is(type, "bool") && (is(text, "true") || is(text, "false"))) {
        put(self, property, "value", json_boolean(*text == 't'));
    } else if (text && (is(type, "int") || is(type, "float") || is(type, "object"))) {
        put(self, property, "value", number_of(text, strlen(text)));
    }
}

static void XMLCALL end(void *user, const char *name)
{
    (void)name;
    converter *self = user;
    if (self->reader->failed) {
        return;
    }
    element own = self->open[--self->depth];
    if (own.fills) {
        put(self, own.value, own.fills,
            json_stringn(self->text.size ? self->text.data : "", self->text.size));
    }
    if (own.is_property) {
        type_property(self, own.value);
    }
    json_decref(own.value);
}

/* Entities can expand to any size, and so can the defaults of attributes. */
static void XMLCALL hear_doctype(void *user, const char *name, const char *system_id,
                                 const char *public_id, int has_declarations)
{
    (void)name;
    (void)system_id;
    (void)public_id;
    converter *self = user;
    if (has_declarations) {
        ntl_tiled_fail(self->reader, "declarations in a DOCTYPE are not supported");
        XML_StopParser(self->parser, XML_FALSE);
    }
}

json_t *ntl_tiled_parse_xml(ntl_tiled_reader *reader, const char *bytes, size_t size)
{
    converter self = {
        .reader = reader, .parser = XML_ParserCreate(NULL), .text = ntl_gateway_buffer(NULL)};
    if (!self.parser) {
        ntl_tiled_fail(reader, "out of memory");
        return NULL;
    }
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, begin, end);
    XML_SetCharacterDataHandler(self.parser, hear_text);
    XML_SetStartDoctypeDeclHandler(self.parser, hear_doctype);
    if (XML_Parse(self.parser, bytes, (int)size, XML_TRUE) != XML_STATUS_OK) {
        ntl_tiled_fail(reader, "line %lu, column %lu: %s",
                       (unsigned long)XML_GetCurrentLineNumber(self.parser),
                       (unsigned long)XML_GetCurrentColumnNumber(self.parser) + 1,
                       XML_ErrorString(XML_GetErrorCode(self.parser)));
    }
    XML_ParserFree(self.parser);
    ntl_buffer_free(&self.text);
    while (self.depth) {
        json_decref(self.open[--self.depth].value);
    }
    if (reader->failed) {
        json_decref(self.root);
        return NULL;
    }
    return self.root;
}
