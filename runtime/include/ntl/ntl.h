/* The NTL runtime. A generated header includes this one, so a game rarely names it. */
#ifndef NTL_NTL_H
#define NTL_NTL_H

#include <ntl/context.h>
#include <ntl/description.h>
#include <ntl/extension.h>
#include <ntl/files.h>
#include <ntl/find.h>
#include <ntl/gateway.h>
#include <ntl/growing.h>
#include <ntl/math.h>
#include <ntl/prototypes.h>
#include <ntl/reload.h>
#include <ntl/reloader.h>
#include <ntl/replay.h>
#include <ntl/save.h>
#include <ntl/schema.h>
#include <ntl/test.h>
#include <ntl/trace.h>
#include <ntl/tree.h>
#include <ntl/types.h>
#include <ntl/vector.h>
#include <ntl/version.h>
#include <ntl/waiting.h>
#include <ntl/world.h>

#endif
