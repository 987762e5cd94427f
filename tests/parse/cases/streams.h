/* Per-thread default stream variants, and the ABI versions of streams_typedefs.h. */
#ifdef DEMO_PER_THREAD
#define DEMO_PTSZ(name) name##_ptsz
#define demoCopy demoCopy_ptds
#define demoRetyped demoRetyped_ptsz
#define demoGetContext demoGetContext_ptsz
typedef long demoSize;
#else
#define DEMO_PTSZ(name) name
typedef int demoSize;
#endif
#define demoWait DEMO_PTSZ(demoWait_v2)
#define demoGetContext_v2 DEMO_PTSZ(demoGetContext_v2)
#define demoFind demoFind_v2

#ifdef __cplusplus
extern "C" {
#endif
int demoCopy(void* to, const void* from);
int demoWait(int stream);
int demoGetContext(int stream);
int demoGetContext_v2(int stream, int more);
int demoRetyped(demoSize size);
int demoFind(int flags);
int demoUnsuffixed(void);

#ifdef DEMO_PER_THREAD
static inline int demoFind_v2_ptsz(int flags) { return demoFind_v2(flags | 2); }
#define demoFind_v2 demoFind_v2_ptsz
#endif
#ifdef __cplusplus
}
#endif
