# cubind_stage(FOLDER [USES folder...] [LINKS target...] [OWNS prefix] [SHUNS header...] [PROGRAM name])
#
# Makes the library cubind_FOLDER, or a program, from every source in a folder of the generator. Its
# build fails if a file there includes a folder that it does not use, directly or through another; a
# header that it shuns; or one of a library that another folder owns.

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(file IN LISTS FILES)
    file(STRINGS "${file}" lines REGEX "^ *# *include")
    foreach(line IN LISTS lines)
      if(line MATCHES "${SHUNNED}" OR (line MATCHES "\"" AND NOT line MATCHES "\"(${USABLE})/[^.]+\\.hpp"))
        message(SEND_ERROR "${file}: ${line}\nThis folder may not include that. "
                           "generator/CMakeLists.txt says which way includes point.")
      endif()
    endforeach()
  endforeach()
  return()
endif()

function(cubind_stage name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OWNS;PROGRAM" "USES;LINKS;SHUNS")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${name}/*.cpp" "${name}/*.hpp")
  set(target cubind_${name})
  if(arg_PROGRAM)
    set(target ${arg_PROGRAM})
    add_executable(${target} ${files} ${name}.checked)
  else()
    add_library(${target} STATIC ${files} ${name}.checked)
  endif()

  set(usable ${name})
  foreach(other IN LISTS arg_USES)
    target_link_libraries(${target} PUBLIC cubind_${other})
    list(APPEND usable ${usable_from_${other}})
  endforeach()
  set(usable_from_${name} ${usable} PARENT_SCOPE)
  file(GLOB folders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" [a-z]*)  # Ours go in quotes.
  set(owned clang-c inja CLI ${folders})
  list(REMOVE_ITEM owned "${arg_OWNS}")
  list(TRANSFORM owned REPLACE ".+" "<\\0/")
  string(JOIN "|" shunned ${owned} ${arg_SHUNS})
  list(JOIN usable "|" usable)
  add_custom_command(OUTPUT ${name}.checked DEPENDS ${files} VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${files}" "-DUSABLE=${usable}" "-DSHUNNED=${shunned}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMAND "${CMAKE_COMMAND}" -E touch ${name}.checked
    COMMENT "Checking the includes of generator/${name}")

  target_link_libraries(${target} PUBLIC ${arg_LINKS})
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_features(${target} PUBLIC cxx_std_20)
  cubind_warnings(${target})
  # Designated initialisers leave members at their defaults on purpose, and GCC 12 sees an overlap
  # in `"text" + std::string` that is not there (GCC bug 105329).
  target_compile_options(${target} PUBLIC -Wno-missing-field-initializers
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()
