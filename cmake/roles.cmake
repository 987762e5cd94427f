# cubind_list_roles(TARGET)
#
# Writes plan/wrappers/all_roles.hpp, which lists a struct for each file of plan/wrappers/roles:
# AddressOf for address_of.hpp. So a new role needs no edit elsewhere, and none can be forgotten.

function(cubind_list_roles target)
  set(snippets_file "${PROJECT_SOURCE_DIR}/templates/roles.json")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${snippets_file}")
  file(READ "${snippets_file}" snippets)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" plan/wrappers/roles/*.hpp)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM role)
    if(NOT snippets MATCHES "\"${role}\"[ \n]*:[ \n]*{")
      message(SEND_ERROR "${snippets_file} has no text for the role of ${file}. "
                         "Add \"${role}\": { ... } under \"roles\"; CONTRIBUTING.md shows how.")
    endif()
    string(APPEND includes "#include \"${file}\"\n")
    set(struct "roles::")
    string(REPLACE "_" ";" words "${role}")
    foreach(word IN LISTS words)
      string(SUBSTRING "${word}" 0 1 initial)
      string(SUBSTRING "${word}" 1 -1 rest)
      string(TOUPPER "${initial}" initial)
      string(APPEND struct "${initial}${rest}")
    endforeach()
    list(APPEND structs ${struct})
  endforeach()
  list(JOIN structs ", " structs)
  file(CONFIGURE OUTPUT include/plan/wrappers/all_roles.hpp
       CONTENT "#pragma once\n${includes}#define CUBIND_ALL_ROLES ${structs}\n")
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/include")
endfunction()
