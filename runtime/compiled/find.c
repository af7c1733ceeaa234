#include <ntl/compiled.h>

void ntl_finder_keep(ntl_context *context, ntl_finder *finder)
{
    size_t bytes = finder->count * sizeof(ntl_entity);
    ntl_entity *kept = finder->count <= NTL_FINDER_ROOM
                           ? finder->as.room
                           : ntl_allocate_object(context, bytes, false);
    finder->entities = bytes ? memcpy(kept, finder->entities, bytes) : kept;
}
