# The rule of owners on a GPU. `owner_tables` is the folder of the generated tables.

set(here "${CMAKE_CURRENT_LIST_DIR}")
foreach(major IN ITEMS 12 13)
  set(name owners_on_gpu_${major})
  cubind_test(${name} LINK cuda${major}::driver cuda${major}::runtime
              SOURCES "${here}/on_driver.cpp" "${here}/driver_rows.cpp" "${here}/runtime_rows.cpp"
                      "${here}/rule_test.cpp" "${here}/cases_test.cpp" "${here}/gpu_cases_test.cpp")
  target_include_directories(${name} PRIVATE "${owner_tables}/ctk${major}/test")
  cubind_needs_gpu(${name})
  # Freed memory is overwritten, so that the driver cannot use it by luck.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT MALLOC_PERTURB_=165 TIMEOUT 200)
endforeach()

if(math_libraries)
  cubind_test(library_owners_on_gpu LINK cuda13::driver ${math_libraries}
              SOURCES "${here}/on_driver.cpp" "${here}/library_rows.cpp" "${here}/rule_test.cpp"
                      "${here}/sparse_infos_test.cpp")
  target_include_directories(library_owners_on_gpu PRIVATE "${owner_tables}/ctk13/test")
  target_compile_definitions(library_owners_on_gpu PRIVATE HAS_GPU)
  cubind_needs_libraries(library_owners_on_gpu)
  cubind_needs_gpu(library_owners_on_gpu)
  set_tests_properties(library_owners_on_gpu PROPERTIES ENVIRONMENT MALLOC_PERTURB_=165 TIMEOUT 200)
else()
  cubind_lacks_libraries(library_owners_on_gpu "${here}/library_rows.cpp"
                         "${here}/sparse_infos_test.cpp")
endif()
