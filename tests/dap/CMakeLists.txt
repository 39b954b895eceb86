# tests/dap/run drives this game, the command and the demos from Node.
if(TARGET ticklet_debugger AND UNIX)
  ticklet_program(dap_game game.c)
  target_link_libraries(dap_game PRIVATE ticklet::debugger)
  set_target_properties(dap_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                            ${PROJECT_BINARY_DIR}/bin/tests)
endif()
