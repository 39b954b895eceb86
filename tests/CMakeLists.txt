add_library(test_support STATIC support/fixture.c support/cases.c)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC ticklet::ticklet ${CMOCKA_LIBRARY} $<$<BOOL:${UNIX}>:m>)
ticklet_strict(test_support)

# One cmocka program, as one CTest test.
function(ticklet_test name)
  ticklet_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

# Each unit/LAYER/TOPIC.c becomes the test LAYER_TOPIC.
ticklet_glob(unit_tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*/*.c)
foreach(source IN LISTS unit_tests)
  string(REGEX REPLACE "^unit/(.+)/(.+)\\.c$" "\\1_\\2" name ${source})
  ticklet_test(${name} ${source})
endforeach()

ticklet_add_each_subdirectory(tests)
