#ifndef NTL_TREE_H
#define NTL_TREE_H
#endif
