# cubind_conda_headers(TARGET PACKAGE SHA256): fetches a header-only package of conda-forge, and
# makes an imported target of it. It needs no conda.

include_guard(GLOBAL)
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

function(cubind_conda_headers target package sha256)
  string(REGEX REPLACE "-.*" "" name "${package}")
  FetchContent_Declare(${name}
    URL "https://conda.anaconda.org/conda-forge/linux-64/${package}.conda"
    URL_HASH SHA256=${sha256}
    DOWNLOAD_NAME "${package}.zip")
  FetchContent_MakeAvailable(${name})
  set(folder "${${name}_SOURCE_DIR}")
  if(NOT EXISTS "${folder}/include")
    file(ARCHIVE_EXTRACT INPUT "${folder}/pkg-${package}.tar.zst" DESTINATION "${folder}")
  endif()
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE "${folder}/include")
endfunction()
