#include "attributes.h"

static void set(ntl_context *context, ntl_entity target, ntl_attribute attribute)
{
    if (ntl_context_set_attribute(context, target, &attribute) != NTL_OK) {
        ntl_context_fail(context, "%s", ntl_context_error(context));
    }
}

void Marks_Rename(ntl_context *context, ntl_entity Target, const char *Title)
{
    set(context, Target, (ntl_attribute){"Title", NTL_ATTRIBUTE_STRING, {.string = Title}});
}

void Marks_Mark(ntl_context *context, ntl_entity Target)
{
    set(context, Target, (ntl_attribute){"Patrols", NTL_ATTRIBUTE_INTEGER, {.integer = 2}});
    set(context, Target, (ntl_attribute){"Speed", NTL_ATTRIBUTE_FLOAT, {.real = 1.5}});
    set(context, Target, (ntl_attribute){"Asleep", NTL_ATTRIBUTE_BOOL, {.boolean = false}});
    Marks_Rename(context, Target, "captain");
}
