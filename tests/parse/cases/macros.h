/* Every kind of macro. */
#ifndef DEMO_MACROS_H
#define DEMO_MACROS_H
typedef struct demoStream_st* demoStream;
typedef int demoDevice;
typedef enum { DEMO_LAUNCH_PRIORITY = 8, DEMO_SELF } demoLaunchId;

#define DEMO_FLAG 0x04 /* a comment */
#define DEMO_UNSIGNED (1u << 31)
#define DEMO_ALL_BITS (~0ULL)
#define DEMO_NEGATIVE -1
#define DEMO_SIZE sizeof(demoDevice)
#define DEMO_CPU ((demoDevice)-1)
#define DEMO_STREAM ((demoStream)0x2)
#define DEMO_END ((void*)DEMO_FLAG)
#define DEMO_HALF 0.1f
#define DEMO_WHOLE 2.0
#define DEMO_TEXT "a \"quoted\" /* text */"
#define DEMO_LETTER 'x'
#define DEMO_COMPUTED DEMO_SHIFT(3)
#define DEMO_CONTINUED \
  (DEMO_FLAG | 1)
#define DEMO_STREAM_PRIORITY DEMO_LAUNCH_PRIORITY
#define DEMO_SELF DEMO_SELF
#define demoStreamId demoLaunchId
#define demoBytes unsigned char*
#if 0
#define DEMO_CHOSEN 1
#define DEMO_NEVER 1
#else
#define DEMO_CHOSEN 2
#endif
#define DEMO_GONE 1
#undef DEMO_GONE

#define DEMO_SHIFT(n) (1 << (n))
#define DEMO_API __attribute__((visibility("default")))
#define DEMO_BEGIN {
#define DEMO_BEGIN_AGAIN DEMO_BEGIN
#define DEMO_BRACKET (
#define DEMO_DATE __DATE__
#define DEMO_DANGLING no_such_name
#define DEMO_BINARY "a\0b"
#define __DEMO_PRIVATE 1

#ifdef __cplusplus
extern "C" {
#endif
int demoRun(void);
#ifdef __cplusplus
}
#endif
#endif
