// Prints what the bindings of tiny.h do, for the test to compare.
#include <cstdio>
#include <cubind/tiny.hpp>

namespace tiny = cubind::tiny;

int main() {
  int count = 0;
  if (const int status = tiny::raw::get_bag_count(&count); status != TINY_OK) {
    std::printf("%d %s\n", status, tiny::try_bag_create().error().what());
    return 3;
  }
  {
    const auto bag = tiny::bag_create();
    const auto frozen = tiny::bag_create_frozen();
    std::printf("items %zu\n", tiny::bag_get_items(bag).size());
    tiny::bag_add(bag, 5, tiny::constants::ceiling_, tiny::colour_::green_);
    std::printf("total %u of %zu\n", tiny::bag_get_total(bag), tiny::ceiling_());
    std::puts(tiny::try_bag_add(bag, 2, 1, tiny::colour_::red).error().what());
    tiny::bag_grow(bag, 3);
    for (const auto item : tiny::bag_get_items(bag)) std::printf("%u ", item);
    tiny::bag_grow(bag, -1);
    std::printf("\nendless %d\n", tiny::try_bag_get_items(bag).error().code());
    std::printf("bags %d\n", tiny::get_bag_count());
  }
  std::printf("bags %d\n", tiny::get_bag_count());
}
