/* Macros that rename functions, before and after their declarations. */
#define demoAlloc demoAlloc_v2
#define demoOpen demoOpenWithFlags
#define demoLookup demoLookup_v2
#define demoUndone demoUndone_v2

#ifdef __cplusplus
extern "C" {
#endif
int demoAlloc(void** memory);
int demoOpen(int flags);
int demoCreate(void);
int demoCreate_v3(int extra);
int demoLookup_v2(int key);
int demoLater_v2(void);
int demoOld(short size);
int demoOld_v2(long size);
int demoUndone(void);
int demoLabelled(void) __asm__("demo_real_symbol");
int demoTwice(int first);
int demoTwice(int second) __attribute__((deprecated));
int demoPrint(const char* format, ...);
#ifdef __cplusplus
}
#endif

#define demoLater demoLater_v2
#define demoOld demoOld_v2
#undef demoUndone
