# Finds libclang's C API and the builtin headers (stddef.h and its like) that belong to it.
#
# Defines the target LibClang::LibClang, LibClang_VERSION and LibClang_RESOURCE_DIR.
# Set LibClang_ROOT to choose an installation, such as /usr/lib/llvm-19; the default is the newest.

file(GLOB _libclang_prefixes /usr/lib/llvm-* /usr/lib64/llvm* /usr/lib/llvm/* /usr/local/opt/llvm
     /opt/homebrew/opt/llvm)
list(SORT _libclang_prefixes COMPARE NATURAL ORDER DESCENDING)

find_path(LibClang_INCLUDE_DIR clang-c/Index.h HINTS ${_libclang_prefixes} PATH_SUFFIXES include)

if(LibClang_INCLUDE_DIR)
  # All three parts must come from one installation.
  cmake_path(GET LibClang_INCLUDE_DIR PARENT_PATH _libclang_prefix)
  find_library(LibClang_LIBRARY NAMES clang libclang NO_DEFAULT_PATH PATHS "${_libclang_prefix}"
               PATH_SUFFIXES lib lib64 "lib/${CMAKE_LIBRARY_ARCHITECTURE}")
  file(GLOB _libclang_builtins "${_libclang_prefix}/lib*/clang/*/include/stddef.h")
  list(SORT _libclang_builtins COMPARE NATURAL ORDER DESCENDING)
  if(_libclang_builtins MATCHES "^([^;]*/clang/([^/;]+))/include/stddef\\.h")
    set(LibClang_RESOURCE_DIR "${CMAKE_MATCH_1}")
    set(LibClang_VERSION "${CMAKE_MATCH_2}")
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(
  LibClang
  REQUIRED_VARS LibClang_LIBRARY LibClang_INCLUDE_DIR LibClang_RESOURCE_DIR
  VERSION_VAR LibClang_VERSION
  REASON_FAILURE_MESSAGE "Install libclang-dev (Debian, Ubuntu), or set LibClang_ROOT.")
mark_as_advanced(LibClang_INCLUDE_DIR LibClang_LIBRARY)

if(LibClang_FOUND AND NOT TARGET LibClang::LibClang)
  add_library(LibClang::LibClang UNKNOWN IMPORTED)
  set_target_properties(LibClang::LibClang PROPERTIES
                        IMPORTED_LOCATION "${LibClang_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${LibClang_INCLUDE_DIR}")
endif()
