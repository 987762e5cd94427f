/* A library owns an included header that declares functions with its prefix, and no other. */
#include <stdlib.h>

#include "support/api.h"
#include "support/foreign.h"

typedef struct foreignPoint demoPoint;
#define demoCreate demoCreate_v2
