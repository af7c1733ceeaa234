#ifndef NTL_TRACE_H
#define NTL_TRACE_H
#endif
