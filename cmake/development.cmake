# Settings for the project's own targets. None of them reaches a consumer.

option(CUBIND_WARNINGS_AS_ERRORS "Fail the project's own build on a warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_EXTENSIONS OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "Flags of a release build" FORCE)
  endif()
endif()

function(cubind_warnings target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion
                           $<$<BOOL:${CUBIND_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()
