# The generator: one target a folder. A folder's links are the only arrows it may follow.

find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

# Makes cubind_<folder> from every source of the calling folder.
function(cubind_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(cubind_${name} STATIC ${sources})
  target_include_directories(cubind_${name} PUBLIC "${PROJECT_SOURCE_DIR}/generator")
  target_compile_features(cubind_${name} PUBLIC cxx_std_20)
  target_link_libraries(cubind_${name} PUBLIC ${ARGN})
  cubind_warnings(cubind_${name})
  # Designated initialisers leave members at their defaults on purpose, and GCC 12 sees an overlap
  # in `"text" + std::string` that is not there (GCC bug 105329).
  target_compile_options(cubind_${name} PUBLIC -Wno-missing-field-initializers
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

add_subdirectory(ir)
add_subdirectory(parse)
add_subdirectory(history)
add_subdirectory(plan)
add_subdirectory(render)
add_subdirectory(cli)
