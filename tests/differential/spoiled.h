/* Makes compiled code subtract vectors where it should add them, to show that the comparison can
 * fail. Wrong integers would break the ranges that ntlc has proved, and so crash it first. */
#include <ntl/compiled.h>

#define ntl_vec2_add ntl_vec2_subtract
#define ntl_vec3_add ntl_vec3_subtract
#define ntl_vec4_add ntl_vec4_subtract
