# Writes the pkg-config files: cubind-core, and cubind-LIBRARY-MAJOR for each library of each tree.
# It runs while installing. As with CMake, the consumer compiles the sources, which `sources` lists.

cmake_policy(VERSION 3.21)

# The remaining arguments are the folders of the sources, relative to `root`.
function(_cubind_write_package name description requires include_dirs libs)
  set(sources "")
  foreach(folder IN LISTS ARGN)
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${root}/${folder}")
    file(GLOB found RELATIVE "${root}" "${pattern}/*.cpp")
    list(APPEND sources ${found})
  endforeach()
  list(TRANSFORM sources PREPEND "\${datadir}/")
  list(TRANSFORM include_dirs PREPEND "-I\${datadir}/")
  foreach(list IN ITEMS sources requires include_dirs libs)
    list(JOIN ${list} " " ${list})
  endforeach()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package/cubind.pc.in" "${out}/${name}.pc" @ONLY)
endfunction()

# Stands in for the function of cmake/consumer/bindings.cmake that a tree's libraries.cmake calls.
function(_cubind_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "ALWAYS_LINKED" "LINK_NAME" "FILES;DEPENDS")
  list(TRANSFORM library_DEPENDS REPLACE ".+" "cubind-\\0-${major}")
  list(APPEND library_DEPENDS cubind-core)
  set(libs "")
  if(library_ALWAYS_LINKED)
    set(libs -l${library_LINK_NAME})
  endif()
  _cubind_write_package(cubind-${name}-${major} "C++ bindings of CUDA ${major}: ${name}"
                        "${library_DEPENDS}" "${tree}/include;runtime/kit/include" "${libs}"
                        ${tree}/src/${name} runtime/kit/src/${name})
endfunction()

function(cubind_write_pkg_config root out version)
  file(REMOVE_RECURSE "${out}")
  _cubind_write_package(cubind-core "Errors, results and library loading for cubind's bindings" ""
                        runtime/core/include -ldl runtime/core/src)
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${root}")
  file(GLOB trees RELATIVE "${root}" "${pattern}/generated/ctk*")
  foreach(tree IN LISTS trees)
    string(REGEX MATCH "[0-9]+$" major "${tree}")
    include("${root}/${tree}/libraries.cmake")
  endforeach()
endfunction()
