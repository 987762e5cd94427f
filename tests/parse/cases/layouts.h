/* Members defined in place, arrays, bit-fields, alignment and packing. */
typedef struct demoResource_st {
  int kind;
  union {
    struct {
      void* pointer;
      unsigned long long size;
    } linear;
    int reserved[8];
  } as;
  union {
    char byte;
    struct {
      short low, high;
    };
  };
  struct demoPlane_st {
    char pad[8 - sizeof(int)];
  } planes[2], spare;
  float matrix[2][3];
} demoResource;

typedef struct {
  unsigned first : 3;
  unsigned : 2;
  unsigned second : 9;
  unsigned third : 1;
} demoBits;

typedef struct {
  char tag;
#if defined(__cplusplus)
  alignas(64)
#elif __STDC_VERSION__ >= 201112L
  _Alignas(64)
#endif
      long long opaque[2];
} demoMap;

struct __attribute__((aligned(16))) demoVector {
  float x, y;
};

#pragma pack(push, 2)
typedef struct {
  char tag;
  long long value;
} demoPacked;
#pragma pack(pop)

typedef union {
  int number;
  char text[6];
} demoValue;

struct demoOpenEnded {
  int count;
  int items[];
};

#ifdef __cplusplus
extern "C" {
#endif
int demoUse(demoResource* resource);
#ifdef __cplusplus
}
#endif
