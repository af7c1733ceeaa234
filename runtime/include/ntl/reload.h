#ifndef NTL_RELOAD_H
#define NTL_RELOAD_H
#endif
