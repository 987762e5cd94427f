// A shared library with its own copy of cubind.
#include <cubind/driver/api.hpp>

extern "C" int free_through_plugin() { return cubind::driver::raw::mem_free(0); }
extern "C" void fail_through_plugin() { cubind::driver::ctx_synchronize(); }
