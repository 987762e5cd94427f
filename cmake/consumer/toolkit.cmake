# Finds the toolkit's headers and libraries for a consumer's build.

include_guard(GLOBAL)

function(_cubind_absolute out base)
  set(folders "")
  foreach(folder IN LISTS ARGN)
    get_filename_component(folder "${folder}" ABSOLUTE BASE_DIR "${base}")
    list(APPEND folders "${folder}")
  endforeach()
  set(${out} "${folders}" PARENT_SCOPE)
endfunction()

# Sets <out>_INCLUDE_DIRS, which is empty if there is no toolkit, and <out>_LIBRARY_DIRS.
function(_cubind_find_toolkit out base include_dirs library_dirs)
  if(NOT include_dirs)
    find_package(CUDAToolkit QUIET)
    if(CUDAToolkit_FOUND)
      set(include_dirs ${CUDAToolkit_INCLUDE_DIRS})
      list(APPEND library_dirs ${CUDAToolkit_LIBRARY_DIR})
    endif()
  endif()
  _cubind_absolute(include_dirs "${base}" ${include_dirs})
  _cubind_absolute(library_dirs "${base}" ${library_dirs})
  foreach(folder IN LISTS include_dirs)
    # NVVM stands apart, in the root of the toolkit, which is above targets/<platform>.
    string(REGEX REPLACE "/targets/[^/]+/include$" "/include" in_root "${folder}")
    _cubind_absolute(candidates "${folder}/.." lib64 lib/x64 "lib/${CMAKE_LIBRARY_ARCHITECTURE}" lib
                     "${in_root}/../nvvm/lib64")
    foreach(candidate IN LISTS candidates)
      if(IS_DIRECTORY "${candidate}")
        list(APPEND library_dirs "${candidate}")
      endif()
    endforeach()
  endforeach()
  set(${out}_INCLUDE_DIRS "${include_dirs}" PARENT_SCOPE)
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

# The first folder that holds one of the files, or nothing.
function(_cubind_folder_with out files folders)
  set(${out} "" PARENT_SCOPE)
  foreach(folder IN LISTS folders)
    foreach(file IN LISTS files)
      if(EXISTS "${folder}/${file}")
        set(${out} "${folder}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

# Links `target` to a library of the toolkit. Outside the toolkit's own folders only the versioned
# file names count, since the unversioned one may belong to another major.
function(_cubind_link target link_name files library_dirs)
  set(found found-NOTFOUND)  # A consumer's variable of this name would skip the search.
  list(TRANSFORM library_dirs APPEND /stubs OUTPUT_VARIABLE stub_dirs)
  find_library(found NAMES ${files} ${link_name} NAMES_PER_DIR PATHS ${library_dirs} ${stub_dirs}
               NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  if(NOT found AND files)
    find_library(found NAMES ${files} NO_CACHE)
  endif()
  if(found MATCHES "/stubs/[^/]+$")
    # Given as a path, its folder would go on the run path, ahead of the real library's.
    target_link_libraries(${target} PUBLIC "-Wl,\"${found}\"")
  elseif(found)
    target_link_libraries(${target} PUBLIC "${found}")
  elseif(NOT cubind_FIND_QUIETLY)
    message(STATUS "cubind: ${link_name} was not found, so a program that uses ${target} must link "
                   "it itself, or set CUBIND_CUDA_LIBRARY_DIR")
  endif()
endfunction()
