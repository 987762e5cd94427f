/* Owned by includes.h, although its spec does not say so. */
#include "foreign.h"

#define DEMO_LIMIT 16
#ifdef __cplusplus
extern "C" {
#endif
int demoCreate_v2(struct foreignPoint* where, foreignStream stream);
#ifdef __cplusplus
}
#endif
