include("${PROJECT_SOURCE_DIR}/cmake/inja.cmake")
cubind_stage(render cubind_plan)
target_link_libraries(cubind_render PRIVATE pantor::inja)
