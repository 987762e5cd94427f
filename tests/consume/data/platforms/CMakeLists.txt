# What scripts/test-platforms builds with a cross compiler. LOADER is an output of `cubind loader`.
cmake_minimum_required(VERSION 3.21)
project(platforms LANGUAGES CXX)

set(CUBIND_CUDA_RUNTIME_LIBRARY None)
add_subdirectory("${FOLDER}" cubind)

# The two that are left out need OpenGL's headers for the target.
add_custom_target(libraries ALL)
foreach(library IN ITEMS nvfatbin nvjitlink nvml nvrtc nvvm profiler runtime)
  add_dependencies(libraries cubind_${library})
endforeach()

add_executable(on_mock on_mock.cpp)
target_link_libraries(on_mock PRIVATE cubind::mock)

add_executable(with_loader with_loader.cpp "${LOADER}/loader.cpp")
target_include_directories(with_loader PRIVATE "${LOADER}")
target_compile_features(with_loader PRIVATE cxx_std_17)
target_link_libraries(with_loader PRIVATE ${CMAKE_DL_LIBS})

if(WIN32)
  add_executable(with_bindings with_bindings.cpp)
  target_link_libraries(with_bindings PRIVATE cubind::driver cubind::nvml cubind::nvrtc)

  # One library stands for all three; its version says which copy was loaded.
  foreach(version IN ITEMS 13000 666)
    add_library(stand_in_${version} SHARED stand_in.cpp)
    target_compile_definitions(stand_in_${version} PRIVATE VERSION=${version})
    target_include_directories(stand_in_${version} SYSTEM PRIVATE "${CUBIND_CUDA_INCLUDE_DIR}")
    target_link_options(stand_in_${version} PRIVATE LINKER:--export-all-symbols)
  endforeach()
endif()
