# The targets that a consumer links: one static library for each CUDA library, compiled in the
# consumer's own build and only when something uses it.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")

set(CUBIND_CUDA_INCLUDE_DIR "" CACHE PATH "Bare CUDA headers to use, instead of a whole toolkit")
set(CUBIND_CUDA_LIBRARY_DIR "" CACHE PATH "The toolkit's libraries, if not beside its headers")
set(CUBIND_CUDA_RUNTIME_LIBRARY "" CACHE STRING
    "Shared, Static or None: which cudart to link; empty follows CMAKE_CUDA_RUNTIME_LIBRARY")
option(CUBIND_LINK_DIRECTLY "Link the CUDA libraries, instead of loading them on first use" OFF)
option(CUBIND_GC_SECTIONS "Have the linker drop the bindings that a program does not use" ON)

# Says where runtime/ and the ctkN trees are.
function(_cubind_set_sources runtime trees)
  set_property(GLOBAL PROPERTY CUBIND_RUNTIME_FOLDER "${runtime}")
  set_property(GLOBAL PROPERTY CUBIND_TREES_FOLDER "${trees}")
endfunction()

function(_cubind_static_library target)
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_compile_features(${target} PUBLIC cxx_std_17)
  # Each source sets its own default stream mode, so no two may be compiled as one.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # One "unique" symbol, such as the table in std::to_string, would defeat dlclose for good.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)
  if(CUBIND_GC_SECTIONS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
    target_link_options(${target} INTERFACE "$<HOST_LINK:LINKER:--gc-sections>")
  endif()
  if(PROJECT_IS_TOP_LEVEL AND COMMAND cubind_warnings)
    cubind_warnings(${target})
  endif()
endfunction()

function(_cubind_link_runtime target link_name files)
  set(kind "${CUBIND_CUDA_RUNTIME_LIBRARY}")
  if(NOT kind)
    set(kind "${CMAKE_CUDA_RUNTIME_LIBRARY}")
  endif()
  string(TOLOWER "${kind}" kind)
  if(kind STREQUAL "static")
    find_package(Threads REQUIRED)
    _cubind_link(${target} ${link_name}_static "" "${toolkit_LIBRARY_DIRS}")
    target_link_libraries(${target} PUBLIC Threads::Threads $<$<PLATFORM_ID:Linux>:rt>)
  elseif(NOT kind STREQUAL "none")
    _cubind_link(${target} ${link_name} "${files}" "${toolkit_LIBRARY_DIRS}")
  endif()
endfunction()

# Called by a tree's libraries.cmake, inside cubind_add_bindings, whose variables it uses.
function(_cubind_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "ALWAYS_LINKED" "LINK_NAME" "FILES;DEPENDS")
  set(target ${prefix}_${name})
  file(GLOB sources "${tree}/src/${name}/*.cpp" "${runtime}/kit/src/${name}/*.cpp")
  _cubind_static_library(${target} ${sources})
  add_library(${prefix}::${name} ALIAS ${target})
  target_include_directories(${target} PUBLIC "${tree}/include" "${runtime}/kit/include")
  target_include_directories(${target} SYSTEM PUBLIC ${toolkit_INCLUDE_DIRS})
  list(TRANSFORM library_DEPENDS PREPEND ${prefix}_)
  target_link_libraries(${target} PUBLIC ${library_DEPENDS} ${prefix}_core)
  if(library_ALWAYS_LINKED)
    _cubind_link_runtime(${target} ${library_LINK_NAME} "${library_FILES}")
  elseif(CUBIND_LINK_DIRECTLY OR arg_LINK_DIRECTLY)
    target_compile_definitions(${target} PRIVATE CUBIND_LINK_DIRECTLY)
    _cubind_link(${target} ${library_LINK_NAME} "${library_FILES}" "${toolkit_LIBRARY_DIRS}")
  elseif(toolkit_LIBRARY_DIRS AND NOT CMAKE_CROSSCOMPILING)
    list(GET toolkit_LIBRARY_DIRS 0 folder)
    target_compile_definitions(${target} PRIVATE "CUBIND_LIBRARY_FOLDER=\"${folder}\"")
  endif()
endfunction()

# cubind_add_bindings(PREFIX [INCLUDE_DIR folder] [LINK_DIRECTLY] [OPTIONAL])
#
# Adds PREFIX::driver, PREFIX::runtime and the rest for one toolkit. cubind calls it once, as
# `cubind`; call it again to build for a second toolkit. With OPTIONAL, no toolkit is no error.
function(cubind_add_bindings prefix)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LINK_DIRECTLY;OPTIONAL" "" "INCLUDE_DIR")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cubind_add_bindings: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(arg_INCLUDE_DIR)
    set(CUBIND_CUDA_LIBRARY_DIR "")
  else()
    set(arg_INCLUDE_DIR "${CUBIND_CUDA_INCLUDE_DIR}")
  endif()
  _cubind_find_toolkit(toolkit "${arg_INCLUDE_DIR}")
  if(NOT toolkit_INCLUDE_DIRS AND arg_OPTIONAL)
    message(STATUS "cubind: no CUDA toolkit was found, so there is no ${prefix}::driver")
    return()
  elseif(NOT toolkit_INCLUDE_DIRS)
    message(FATAL_ERROR "cubind: no CUDA toolkit was found. Set CUDAToolkit_ROOT to one, or "
                        "CUBIND_CUDA_INCLUDE_DIR to the folder that holds cuda.h.")
  endif()

  get_property(runtime GLOBAL PROPERTY CUBIND_RUNTIME_FOLDER)
  get_property(trees GLOBAL PROPERTY CUBIND_TREES_FOLDER)
  _cubind_toolkit_major(major "${toolkit_INCLUDE_DIRS}")
  set(tree "${trees}/ctk${major}")
  if(NOT EXISTS "${tree}/libraries.cmake")
    set(severity FATAL_ERROR)
    if(arg_OPTIONAL)
      set(severity STATUS)
    endif()
    message(${severity} "cubind: the headers in ${toolkit_INCLUDE_DIRS} are of CUDA ${major}, and "
            "${tree} does not exist. Make bindings for them with: "
            "cubind generate --toolkit DIR --bundle --out FOLDER")
    return()
  endif()

  file(GLOB sources "${runtime}/core/src/*.cpp")
  _cubind_static_library(${prefix}_core ${sources})
  add_library(${prefix}::core ALIAS ${prefix}_core)
  target_include_directories(${prefix}_core PUBLIC "${runtime}/core/include")
  target_link_libraries(${prefix}_core PUBLIC ${CMAKE_DL_LIBS})
  include("${tree}/libraries.cmake")
endfunction()
