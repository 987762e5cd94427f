# The checked layer on a real driver, through the driver API and through the runtime.

include(gpu.cmake)
