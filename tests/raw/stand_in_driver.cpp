// A driver that prints the symbol through which it was called. Like the real one, it also exports
// old symbols under the names that cuda.h's macros hide.
#include <cstdio>

#ifndef STUB_STATUS
#define STUB_STATUS 0
#endif

#define EXPORT(symbol)        \
  extern "C" int symbol() {   \
    std::printf(#symbol " "); \
    return STUB_STATUS;       \
  }

EXPORT(cuInit)
EXPORT(cuMemFree)
EXPORT(cuMemFree_v2)
EXPORT(cuMemcpy)
EXPORT(cuMemcpy_ptds)
EXPORT(cuCtxCreate)
EXPORT(cuCtxCreate_v2)
EXPORT(cuCtxCreate_v4)

extern "C" int cuDriverGetVersion(int* version) {
  *version = 12020;
  return STUB_STATUS;
}
