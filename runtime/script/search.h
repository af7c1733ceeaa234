/* What a search of Lua's string library costs. It needs only Lua, since ntlc compiles it in too,
 * for the libraries that it runs. */
#ifndef NTL_SCRIPT_SEARCH_H
#define NTL_SCRIPT_SEARCH_H

#include <lua.h>
#include <stdint.h>

typedef enum ntl_search {
    NTL_SEARCH_FIND,
    NTL_SEARCH_MATCH,
    NTL_SEARCH_GMATCH,
    NTL_SEARCH_GSUB
} ntl_search;

/* Raises an error if the steps cannot be had. */
typedef void ntl_search_payer(lua_State *lua, uint64_t steps);

/* Pays bit by bit for the search whose arguments are on the stack, before Lua makes it. */
void ntl_pay_for_search(lua_State *lua, ntl_search search, ntl_search_payer *pay);

#endif
