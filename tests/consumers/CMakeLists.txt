if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

foreach(way dist fetch install shared subdirectory two_files)
  add_test(NAME consumers_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ways ${way}
                                         ${PROJECT_SOURCE_DIR} ${CMAKE_C_COMPILER} ${CMAKE_COMMAND})
  set_tests_properties(consumers_${way} PROPERTIES TIMEOUT 600 LABELS builds)
endforeach()

add_test(NAME consumers_names COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/names)
