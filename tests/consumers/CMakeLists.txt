if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME consumers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_SOURCE_DIR}
                                  ${CMAKE_C_COMPILER} ${CMAKE_COMMAND})
  set_tests_properties(consumers PROPERTIES TIMEOUT 600)
endif()
