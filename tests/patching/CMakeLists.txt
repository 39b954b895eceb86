ticklet_test(patching_random_edits random_edits.c random_program.c)

if(TARGET ticklet_cli)
  add_test(NAME patching_command
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command $<TARGET_FILE:ticklet_cli_checked>
                   ${PROJECT_SOURCE_DIR}/tests/record/fixtures)
  set_tests_properties(patching_command PROPERTIES TIMEOUT 120)
endif()

if(TARGET adventure)
  ticklet_test(patching_adventure RELEASE adventure.c
               ${PROJECT_SOURCE_DIR}/demos/adventure/clicks.c)
  target_link_libraries(patching_adventure PRIVATE adventure_game)
  target_compile_definitions(patching_adventure
                             PRIVATE ADVENTURE="${PROJECT_SOURCE_DIR}/demos/adventure")
endif()
