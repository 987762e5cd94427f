# What was written for a GPU, on the mock: the manual's programs, the examples and the GPU's tests.
# Those tests pass on NVIDIA's driver and cudart, so the mock differs wherever one fails here.

foreach(major IN ITEMS 12 13)
  add_library(stand_ins_${major} MODULE stand_ins.cpp)
  target_link_libraries(stand_ins_${major} PRIVATE cuda${major}::mock_runtime cuda${major}::runtime)
  cubind_warnings(stand_ins_${major})
endforeach()

_cubind_runs(run.py)

# cubind_on_mock(PROGRAM MAJOR [OPTION...]): run.py says what must hold, and has the options.
function(cubind_on_mock program major)
  add_test(NAME mocked_${program}
           COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run.py"
                   $<TARGET_FILE:${program}> $<TARGET_FILE_DIR:cuda${major}::mock>
                   $<TARGET_FILE:stand_ins_${major}> ${ARGN})
  set_tests_properties(mocked_${program} PROPERTIES LABELS on_mock)
endfunction()

# Each sample of the manual that is a whole program for the driver or the runtime.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  file(READ "${page}" rest)
  cmake_path(GET page STEM stem)
  set(count 0)
  while(rest MATCHES "```cpp\n([^`]*int main\\([^`]*)```(.*)")
    set(code "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    if(code MATCHES "<cubind/(driver|runtime|mock)" AND NOT code MATCHES "<cubind/(cu|nccl)")
      math(EXPR count "${count} + 1")
      string(MAKE_C_IDENTIFIER manual_${stem}_${count} program)
      file(CONFIGURE OUTPUT ${program}.cpp CONTENT "#undef NDEBUG\n@code@" @ONLY)
      add_executable(${program} "${CMAKE_CURRENT_BINARY_DIR}/${program}.cpp")
      target_link_libraries(${program} PRIVATE cuda13::mock_runtime cuda13::runtime cuda13::nvrtc)
      cubind_on_mock(${program} 13)
    endif()
  endwhile()
endforeach()
cubind_on_mock(readme_tour 13)

set(kept --allow "leak: primary context")  # support/gpu.hpp never releases it.
foreach(major IN ITEMS 12 13)
  foreach(program IN ITEMS driver_graphs_ runtime_graphs_)
    cubind_on_mock(${program}${major} ${major} --without *.BehindAFault*)  # It runs no kernel.
  endforeach()
  foreach(program IN ITEMS kit_gpu_ versions_cuda)
    cubind_on_mock(${program}${major} ${major} ${kept})
  endforeach()
  cubind_on_mock(mistakes_${major} ${major} ${kept})
  # Three tests need a host function on a thread of its own. Another leaks a link on purpose.
  cubind_on_mock(owners_on_gpu_${major} ${major} --allow "leak: link state"
                 --without *.Row37MemoryOfAnother* *.MemoryWhoseStream* *.Row47AnArrayThatIsBound*)
  # The mock compiles nothing, so it refuses no PTX. Nor has it NVML, core dumps, nodes that the
  # device updates, tokens for peers, or the limits for graphics.
  foreach(program IN ITEMS driver_twins_ runtime_twins_)
    cubind_on_mock(${program}${major} ${major} ${kept} --without *.ALibraryLoadsWithOptions)
  endforeach()
  cubind_on_mock(wrappers_on_gpu_cuda${major} ${major} ${kept} --without *.TheLinkerLinks*)
  cubind_on_mock(structs_gpu_${major} ${major} ${kept} --without *.Nvml*)
  cubind_on_mock(properties_gpu_${major} ${major} ${kept} "etLimit: limit [789] " "attribute 5 "
                 --without *.JitLogs *.CoreDumps DriverKernels.StreamsAndNodes)
endforeach()
if(TARGET device_variables)
  get_target_property(linked device_variables LINK_LIBRARIES)
  string(REGEX MATCH "[0-9]+" major "${linked}")
  cubind_on_mock(device_variables ${major} --reaches "wrong: what the kernel saw")
endif()
