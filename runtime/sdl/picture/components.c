#include "components.h"

#include <stddef.h>

typedef struct expected_field {
    const char *name;
    ntl_kind kind;
    size_t offset, size;
} expected_field;

#define FIELD(type, name, kind) \
    {#name, NTL_KIND_##kind, offsetof(type, name), sizeof(((type *)0)->name)},

/* clang-format off */
#define PLACE(name, kind) FIELD(ntl_placing, name, kind)
#define PLACING \
    PLACE(Visible, BOOL) PLACE(OnScreen, BOOL) PLACE(OrderByY, BOOL) PLACE(Teleports, UINT8) \
    PLACE(Layer, INT32) PLACE(Offset, VEC2) PLACE(Parallax, VEC2) PLACE(Blend, ENUM)

#define T(name, kind) FIELD(ntl_transform_fields, name, kind)
static const expected_field TRANSFORM[] = {T(Position, VEC2) T(Angle, FLOAT) {0}};

#define W(name, kind) FIELD(ntl_window_fields, name, kind)
static const expected_field WINDOW[] = {
    W(Size, VEC2) W(Background, VEC4) W(Scaling, ENUM) W(TeleportDistance, FLOAT) W(Smooth, BOOL)
    W(Fullscreen, BOOL) W(Title, STRING) {0}};

#define C(name, kind) FIELD(ntl_camera_fields, name, kind)
static const expected_field CAMERA[] = {
    C(Active, BOOL) C(Teleports, UINT8) C(Zoom, FLOAT) C(Center, VEC2) C(Shake, FLOAT) {0}};

#define S(name, kind) FIELD(ntl_sprite_fields, name, kind)
static const expected_field SPRITE[] = {
    PLACING S(FlipX, BOOL) S(FlipY, BOOL) S(RepeatX, BOOL) S(RepeatY, BOOL) S(Scale, VEC2)
    S(Pivot, VEC2) S(Region, VEC4) S(Image, STRING) S(Tint, VEC4) {0}};

#define A(name, kind) FIELD(ntl_animation_fields, name, kind)
static const expected_field ANIMATION[] = {
    A(FrameSize, VEC2) A(Frame, INT32) A(Sheet, STRING) A(Started, STRING) A(Time, DOUBLE)
    A(Length, DOUBLE) {0}};

#define F(name, kind) FIELD(ntl_shape_fields, name, kind)
static const expected_field SHAPE[] = {
    PLACING F(Kind, ENUM) F(Size, VEC2) F(Pivot, VEC2) F(Rounding, FLOAT) F(Radius, FLOAT)
    F(Thickness, FLOAT) F(Color, VEC4) F(EndColor, VEC4) F(Gradient, ENUM) F(Points, GROWING_LIST)
    {0}};

#define L(name, kind) FIELD(ntl_label_fields, name, kind)
static const expected_field LABEL[] = {
    PLACING L(Size, FLOAT) L(Text, GROWING_STRING) L(Wrap, FLOAT) L(Align, ENUM) L(Anchor, ENUM)
    L(Color, VEC4) L(Shadow, VEC4) L(Font, STRING) {0}};

#define P(name, kind) FIELD(ntl_particles_fields, name, kind)
static const expected_field PARTICLES[] = {
    PLACING P(Due, INT32) P(Area, VEC2) P(Direction, FLOAT) P(Spread, FLOAT) P(Speed, FLOAT)
    P(Life, FLOAT) P(Variation, FLOAT) P(Gravity, VEC2) P(Spin, FLOAT) P(Size, FLOAT)
    P(EndSize, FLOAT) P(Color, VEC4) P(EndColor, VEC4) P(Image, STRING) {0}};
/* clang-format on */

static bool has_fields(const ntl_type *type, const expected_field *expected)
{
    for (; expected->name; expected++) {
        const ntl_field *field = ntl_find_field(type, expected->name);
        if (!field || field->offset != expected->offset || field->type->kind != expected->kind ||
            field->type->size != expected->size) {
            return false;
        }
        if (expected->kind == NTL_KIND_GROWING_LIST &&
            field->type->element->kind != NTL_KIND_VEC2) {
            return false;
        }
    }
    return true;
}

bool ntl_schema_draws(const ntl_schema *schema)
{
    return ntl_find_id(schema, "CameraSettle") != 0;
}

const char *ntl_find_picture_ids(const ntl_schema *schema, ntl_picture_ids *ids)
{
    const struct {
        const char *name;
        const expected_field *fields;
        ntl_id *id;
    } wanted[] = {
        {"Transform", TRANSFORM, &ids->transform},
        {"Window", WINDOW, &ids->window},
        {"Camera", CAMERA, &ids->camera},
        {"Sprite", SPRITE, &ids->sprite},
        {"Animation", ANIMATION, &ids->animation},
        {"Shape", SHAPE, &ids->shape},
        {"Label", LABEL, &ids->label},
        {"Particles", PARTICLES, &ids->particles},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        ntl_id id = *wanted[i].id = ntl_find_id(schema, wanted[i].name);
        if (!id || id >= NTL_FIRST_MESSAGE ||
            !has_fields(ntl_type_of(schema, id), wanted[i].fields)) {
            return wanted[i].name;
        }
    }
    return NULL;
}
