// Compiled once for each major; MAJOR names the function.
#include <cubind/runtime/api/version.hpp>

void MAJOR() { static_cast<void>(cubind::runtime::try_runtime_get_version()); }
