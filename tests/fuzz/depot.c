/* The C side of depot.ntl. */
#include "depot.h"

ntl_list_Depot_Cell Depot_Survey(ntl_context *context, const ntl_text *diary)
{
    static Depot_Cell cells[] = {{1, 2}, {3, 4}, {5, 6}};
    (void)context;
    return (ntl_list_Depot_Cell){diary->count % 4, .items = cells};
}
