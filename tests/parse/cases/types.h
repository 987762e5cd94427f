/* The names of types, and their spelling. */
#include <stddef.h>
#include <stdint.h>

typedef struct demoCopy_st {
  size_t size;
} demoCopy_v2;
typedef demoCopy_v2 demoCopy;
typedef struct {
  int x;
} demoInfo_v1_t;
typedef demoInfo_v1_t demoInfo_t;
struct demoProperties {
  struct demoMentioned* next;
};
typedef struct demoStream_st* demoStream;
typedef const struct demoStream_st* demoConstStream;
enum demoError { demoSuccess, demoFailure = 999 };
typedef enum demoError demoError_t;
typedef enum { DEMO_BELOW = -1, DEMO_ABOVE = 1 } demoSigned;
typedef enum demoFlags_enum { DEMO_TOP = 0x80000000u, DEMO_SAME = DEMO_TOP } demoFlags;
enum { DEMO_NAMELESS = 7 };
typedef void (*demoCallback)(demoStream, enum demoError, void*);
typedef int (*demoTable[2])(const char* const* names, ...);
typedef uint64_t (*demoRow)[3];
typedef struct {
  int x;
}* demoNamelessPointer;

#ifdef __cplusplus
extern "C" {
#endif
enum demoError demoSpell(const demoCopy_v2* old, const struct demoProperties* const properties,
                         unsigned count, long long unsigned int big, char const* const* names,
                         volatile int* __restrict flag, const float color[4],
                         void (*done)(int, void*), demoCallback);
#ifdef __cplusplus
}
#endif
