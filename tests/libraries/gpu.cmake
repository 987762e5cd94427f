# NVML and the profiler on a GPU.

set(here "${CMAKE_CURRENT_LIST_DIR}")
cubind_test(nvml_on_gpu SOURCES "${here}/nvml_test.cpp" LINK cuda13::nvml cuda13::profiler)
cubind_needs_gpu(nvml_on_gpu)
