# Finds the toolkit's headers and libraries for a consumer's build.

include_guard(GLOBAL)

# Sets <out>_INCLUDE_DIRS and <out>_LIBRARY_DIRS; both are empty if there is no toolkit.
function(_cubind_find_toolkit out include_dirs)
  set(library_dirs "${CUBIND_CUDA_LIBRARY_DIR}")
  if(NOT include_dirs)
    find_package(CUDAToolkit QUIET)
    set(include_dirs ${CUDAToolkit_INCLUDE_DIRS})
    list(APPEND library_dirs ${CUDAToolkit_LIBRARY_DIR})
  endif()
  set(absolute "")
  foreach(folder IN LISTS include_dirs)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
    list(APPEND absolute "${folder}")
    foreach(beside IN ITEMS lib64 lib/x64 lib)
      if(IS_DIRECTORY "${folder}/../${beside}")
        get_filename_component(beside "${folder}/../${beside}" ABSOLUTE)
        list(APPEND library_dirs "${beside}")
      endif()
    endforeach()
  endforeach()
  set(${out}_INCLUDE_DIRS "${absolute}" PARENT_SCOPE)
  set(${out}_LIBRARY_DIRS "${library_dirs}" PARENT_SCOPE)
endfunction()

function(_cubind_toolkit_major out include_dirs)
  foreach(folder IN LISTS include_dirs)
    if(NOT EXISTS "${folder}/cuda.h")
      continue()
    endif()
    # Another toolkit at the same path needs another tree.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/cuda.h")
    file(STRINGS "${folder}/cuda.h" line REGEX "^#define[ \t]+CUDA_VERSION[ \t]" LIMIT_COUNT 1)
    if(line MATCHES "([0-9]+)[0-9][0-9][0-9]")
      set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "cubind: no cuda.h that defines CUDA_VERSION is in '${include_dirs}'. "
                      "Set CUBIND_CUDA_INCLUDE_DIR to the folder that holds cuda.h.")
endfunction()

# Links `target` to a library of the toolkit. Outside the toolkit's own folders only the versioned
# file names count, since the unversioned one may belong to another major.
function(_cubind_link target link_name files library_dirs)
  find_library(found NAMES ${link_name} ${files} PATHS ${library_dirs} PATH_SUFFIXES stubs
               NO_DEFAULT_PATH NO_CACHE)
  if(NOT found AND files)
    find_library(found NAMES ${files} NO_CACHE)
  endif()
  if(found)
    target_link_libraries(${target} PUBLIC "${found}")
  else()
    message(STATUS "cubind: ${link_name} was not found, so a program that uses ${target} must link "
                   "it itself, or set CUBIND_CUDA_LIBRARY_DIR")
  endif()
endfunction()
