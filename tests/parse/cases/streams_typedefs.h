/* One typedef for each version; the unversioned macros cannot be trusted. */
#define PFN_demoWait PFN_demoWait_v8000
#define PFN_demoUnsuffixed PFN_demoUnsuffixed_v12040

typedef int (*PFN_demoCopy_v4000)(void*, const void*);
typedef int (*PFN_demoCopy_v7000_ptds)(void*, const void*);
typedef int (*PFN_demoWait_v11070)(int);
typedef int (*PFN_demoWait_v8000)(int);
typedef int (*PFN_demoWait_v8000_ptsz)(int);
typedef int (*PFN_demoWait_v11080_ptsz)(int);
typedef int (*PFN_demoGetContext_v9020)(int);
typedef int (*PFN_demoGetContext_v12050)(int, int);
typedef int (*PFN_demoGetContext_v9020_ptsz)(int);
typedef int (*PFN_demoGetContext_v12050_ptsz)(int, int);
typedef int (*PFN_demoFind_v11030)(void);
typedef int (*PFN_demoFind_v12000)(int);
/* typedef int (*PFN_demoFind_v12060)(int); */
#undef PFN_demoUnsuffixed
typedef int (*PFN_demoUnsuffixed)(void);
