/* The library of tiny.h. */
#include "tiny.h"

#include <stdlib.h>
#include <string.h>

struct tiny_bag_s {
  weight items[64];
  unsigned count;
  int growth;
};
static int bags;

const char* tiny_status_string(tiny_status status) { return status ? "no room" : "fine"; }

tiny_status tiny_bag_create(tiny_bag* bag) {
  *bag = calloc(1, sizeof **bag);
  ++bags;
  return TINY_OK;
}

tiny_status tiny_bag_create_frozen(tiny_const_bag* bag) { return tiny_bag_create((tiny_bag*)bag); }

tiny_status tiny_bag_destroy(tiny_const_bag bag) {
  free((void*)bag);
  --bags;
  return TINY_OK;
}

tiny_status tiny_bag_add(tiny_bag bag, weight item, weight most, colour shade) {
  if (item > most) return TINY_SHORT;
  bag->items[bag->count++] = item + (shade == TINY_GREEN ? 100 : 0);
  return TINY_OK;
}

tiny_status tiny_bag_get_total(tiny_const_bag bag, weight* total) {
  *total = 0;
  for (unsigned i = 0; i < bag->count; ++i) *total += bag->items[i];
  return TINY_OK;
}

tiny_status tiny_get_bag_count(int* count) {
  *count = bags;
  return TINY_OK;
}

size_t tiny_ceiling(void) { return ceiling; }

tiny_status tiny_bag_grow(tiny_bag bag, int times) {
  bag->growth = times;
  return TINY_OK;
}

tiny_status tiny_bag_get_items(tiny_bag bag, unsigned* count, weight* items) {
  const int is_short = items == NULL || *count < bag->count || bag->growth < 0;
  const tiny_status status = is_short ? TINY_SHORT : TINY_OK;
  if (status == TINY_OK && bag->count > 0) memcpy(items, bag->items, bag->count * sizeof *items);
  *count = bag->count;
  if (bag->growth > 0) {
    --bag->growth;
    bag->items[bag->count++] = 1;
  }
  return status;
}
