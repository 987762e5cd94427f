// What the kit adds to <cubind/driver.hpp>.
#pragma once

#include <cubind/kit/driver/locations.hpp>
#include <cubind/kit/driver/trampolines.hpp>
