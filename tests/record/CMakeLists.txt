if(TARGET skyraid)
  ticklet_test(record_skyraid_rewind skyraid_rewind.c)
  target_link_libraries(record_skyraid_rewind PRIVATE skyraid_soft)

  ticklet_test(record_skyraid_sync skyraid_sync.c)
  target_link_libraries(record_skyraid_sync PRIVATE skyraid_game)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME record_each_compiler
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/each-compiler ${PROJECT_SOURCE_DIR} ${port_sources})
  set_tests_properties(record_each_compiler PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
