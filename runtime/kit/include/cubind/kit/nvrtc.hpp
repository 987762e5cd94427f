// What the kit adds to <cubind/nvrtc.hpp>.
#pragma once

#include <cubind/kit/compile.hpp>
