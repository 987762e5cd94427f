/* Inline forwarders over versioned symbols, and all that has no C symbol. */
#define __host__
#define __device__

#ifdef __cplusplus
extern "C" {
#endif
int __demoLink_12_9(int* handle, const char* const* options);
static inline int demoLink(int* handle, const char** options) /* { a comment } */ {
  return __demoLink_12_9(handle, options);
}
int __demoSwap_12_9(int left, int right);
static inline int demoSwap(int left, int right) { return __demoSwap_12_9(right, left); }
int __demoWiden_12_9(long size);
static inline int demoWiden(int size) { return __demoWiden_12_9(size); }

static inline int demoSquare(int x) { return x * x; }
extern __host__ __device__ int demoBoth(void);
extern __device__ int demoOnDevice(void);
#ifdef __CUDACC__
extern __device__ int demoBoth(void);
extern __device__ int demoNeverSeen(void);
#endif
int demoAlloc(void** memory);
extern int demoCounter;
#ifdef __cplusplus
}

template <class T>
int demoAlloc(T** memory);
template <class T>
int demoAlloc(T** memory, int flags);
template <class T>
int demoLaunch(T kernel);
int demoMangled(int);
extern "C" int demoByReference(int& value);
namespace demo {}
enum class demoScoped { one };
class demoHidden {
  int secret;
};
#endif
