if(TARGET adventure)
  add_test(NAME adventure COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/play $<TARGET_FILE:adventure>
                                  ${PROJECT_SOURCE_DIR}/demos/adventure/walkthrough.clicks)
endif()
