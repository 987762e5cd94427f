/* Default arguments, through a macro that the header takes back, and without one. */
#include <stddef.h>

#define demoAttachGlobal 0x01
enum demoKind { demoToHost, demoToDevice };

#ifdef __cplusplus
#define __dv(v) = v
extern "C" {
int demoManaged(size_t size, unsigned flags = demoAttachGlobal);
int demoNamed(int first = 1, const char* name = "text");
#else
#define __dv(v)
#endif
int demoCopy(int sizes[4], size_t offset __dv(0), enum demoKind kind __dv(demoToDevice),
             int* status __dv(NULL), unsigned flags __dv((demoAttachGlobal | 2)),
             int device __dv(-1));
#ifdef __cplusplus
}
#endif
#undef __dv
