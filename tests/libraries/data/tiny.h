/* A C library with an integer status, and with names that C++ bindings could trip over. */
#ifndef TINY_H
#define TINY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TINY_OK 0
#define TINY_SHORT 7
#define TINY_ABSENT 9
#define ceiling 16
#define green(x) (x)

typedef int tiny_status;
typedef unsigned weight;
typedef struct tiny_bag_s* tiny_bag;
typedef const struct tiny_bag_s* tiny_const_bag;
typedef enum { TINY_RED, TINY_GREEN } colour;
typedef struct {
  char* text;
  int room;
} tiny_note;

const char* tiny_status_string(tiny_status status);
tiny_status tiny_bag_create(tiny_bag* bag);
tiny_status tiny_bag_create_frozen(tiny_const_bag* bag);
tiny_status tiny_bag_destroy(tiny_const_bag bag);
tiny_status tiny_bag_add(tiny_bag bag, weight Weight, weight Ceiling, colour Colour);
tiny_status tiny_bag_get_total(tiny_const_bag bag, weight* total);
tiny_status tiny_get_bag_count(int* count);
size_t tiny_ceiling(void);

/* Puts `times` more items into the bag, one after each call of tiny_bag_get_items. With -1, no
   buffer is ever large enough. A null one never is, even for an empty bag. */
tiny_status tiny_bag_grow(tiny_bag bag, int times);
tiny_status tiny_bag_get_items(tiny_bag bag, unsigned* count, weight* items);

/* None of these pointers is a single output. */
tiny_status tiny_get_volume(int rank, int* n, size_t* volume);
tiny_status tiny_get_offset(int axes, int* extent, int stride, size_t* offset);
tiny_status tiny_get_note(tiny_note* note);

#ifdef __cplusplus
}
#endif
#endif
