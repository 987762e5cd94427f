# Gives the target pantor::inja: an installed copy if there is one, else a pinned package.
# Debian 12 has none, and conda-forge's package is a plain archive of its headers.

find_package(inja 3.4 QUIET)
if(NOT TARGET pantor::inja)
  include("${CMAKE_CURRENT_LIST_DIR}/conda_headers.cmake")
  cubind_conda_headers(pantor::inja inja-3.5.0-hb700be7_0
                       61b001c09009cb9ac21ca85044ec4f0ed61e0c1abbda8652002063ec35320976)
endif()
