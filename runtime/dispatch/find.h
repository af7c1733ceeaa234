/* What the searches of <ntl/body_find.h> and <ntl/find.h> share. */
#ifndef NTL_DISPATCH_FIND_H
#define NTL_DISPATCH_FIND_H

#include <ntl/body_find.h>

/* Whether `Component.Field` names a field of that type in Lua, since some search takes it. */
bool ntl_is_searchable(const ntl_type *type);

/* "within", for instance. */
const char *ntl_finder_name(ntl_finder_kind kind);

/* ntl_finder_open, for a field that is known. */
bool ntl_finder_open_field(ntl_context *context, ntl_finder *finder, ntl_finder_kind kind,
                           ntl_id component, const ntl_field *field);

/* The functions of <ntl/body_find.h>, with a status. */
ntl_status ntl_find_center(ntl_context *context, ntl_finder *finder, ntl_entity entity);
ntl_status ntl_find_referrers(ntl_context *context, ntl_finder *finder, ntl_entity target);
ntl_status ntl_find_within(ntl_context *context, ntl_finder *finder, double radius);
ntl_status ntl_find_nearest(ntl_context *context, ntl_finder *finder, double radius,
                            bool has_filter);

#endif
