# PREFIX::mock: a shared library with the driver's own name, for tests on machines without a GPU.

include_guard(GLOBAL)

function(_cubind_add_mock prefix runtime tree include_dirs)
  if(NOT EXISTS "${tree}/mock/driver.cpp")
    return()
  endif()
  set(target ${prefix}_mock)
  _cubind_sources(sources "${runtime}/mock/src" "${tree}/mock")
  add_library(${target} SHARED EXCLUDE_FROM_ALL ${sources})
  add_library(${prefix}::mock ALIAS ${target})
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PRIVATE "${runtime}/mock/src"
    PUBLIC "${runtime}/mock/include" "${runtime}/core/include" "${tree}/include")
  target_include_directories(${target} SYSTEM PUBLIC ${include_dirs})
  target_link_libraries(${target} INTERFACE ${prefix}_driver)

  # A folder of its own, so that nothing else takes it for the driver.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${folder}" RUNTIME_OUTPUT_DIRECTORY "${folder}"
    ARCHIVE_OUTPUT_DIRECTORY "${folder}" DEBUG_POSTFIX "" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(cubind_IS_TOP_LEVEL AND COMMAND cubind_warnings)
    cubind_warnings(${target})
  endif()

  # A program that loads the driver on first use names no symbol of it, and must still start with
  # the mock in memory: a later request for the driver then finds that.
  if(WIN32)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME nvcuda PREFIX ""
                          WINDOWS_EXPORT_ALL_SYMBOLS ON)
    set(keep --undefined=)
    if(MSVC)
      set(keep /INCLUDE:)
    endif()
    target_link_options(${target} INTERFACE "$<HOST_LINK:LINKER:${keep}cubind_stand_in_has>")
  else()
    set_target_properties(${target} PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
    target_link_options(${target} PRIVATE "LINKER:-z,nodelete")
    # As options, it and its folder precede a libcuda that is linked too. The old kind of run path
    # comes before LD_LIBRARY_PATH, where containers put the real driver.
    string(JOIN "$<COMMA>" options --push-state --no-as-needed "$<TARGET_FILE:${target}>"
           --pop-state --disable-new-dtags -rpath "$<TARGET_FILE_DIR:${target}>")
    target_link_options(${target} INTERFACE "$<HOST_LINK:LINKER:${options}>")
  endif()
endfunction()
