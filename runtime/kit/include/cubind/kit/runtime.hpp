// What the kit adds to <cubind/runtime.hpp>.
#pragma once

#include <cubind/kit/runtime/locations.hpp>
