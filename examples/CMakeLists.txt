# Every example is built unchanged for both majors, and checks its own output. One that finds no GPU
# says so and exits with 77, which CTest reports as skipped.

file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  foreach(bindings IN ITEMS cuda12 cuda13)
    add_executable(${name}_${bindings} "${source}")
    target_link_libraries(${name}_${bindings} PRIVATE ${bindings}::driver ${bindings}::nvrtc)
    cubind_warnings(${name}_${bindings})
    add_test(NAME ${name}_${bindings} COMMAND ${name}_${bindings})
    cubind_needs_gpu(${name}_${bindings})
  endforeach()
endforeach()

add_subdirectory(python_interop)
add_subdirectory(runtime_launch)
