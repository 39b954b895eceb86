if(TARGET skyraid)
  ticklet_test(record_skyraid_rewind RELEASE skyraid_rewind.c)
  target_link_libraries(record_skyraid_rewind PRIVATE skyraid_soft)

  ticklet_test(record_skyraid_sync RELEASE skyraid_sync.c)
  target_link_libraries(record_skyraid_sync PRIVATE skyraid_game)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME record_each_compiler COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/each-compiler
                                             ${PROJECT_SOURCE_DIR} ${port_sources})
  set_tests_properties(record_each_compiler PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS
                                                       builds)
endif()

ticklet_glob(scripts ${PROJECT_SOURCE_DIR}/tests/scripts/*/*.tks)
ticklet_glob(fixture_scripts fixtures/*.tks)
add_executable(record_script_saves script_saves.c)
ticklet_strict(record_script_saves)
target_link_libraries(record_script_saves PRIVATE test_support ticklet_checked)
set_target_properties(record_script_saves PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                     ${PROJECT_BINARY_DIR}/bin/tests)
add_test(NAME record_script_saves COMMAND record_script_saves ${scripts} ${fixture_scripts})

file(GLOB rich_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/scripts/entities/*.tks
     ${PROJECT_SOURCE_DIR}/tests/scripts/stage/*.tks
     ${PROJECT_SOURCE_DIR}/tests/scripts/waiting/*.tks fixtures/*.tks)
add_executable(record_field_marks field_marks.c)
ticklet_strict(record_field_marks)
target_link_libraries(record_field_marks PRIVATE test_support ticklet_checked)
target_compile_definitions(record_field_marks PRIVATE TK_CHECKED)
add_dependencies(record_field_marks ticklet) # which writes the table of fields
target_include_directories(record_field_marks PRIVATE ${PROJECT_SOURCE_DIR}/src
                                                      ${PROJECT_BINARY_DIR}/generated)
set_target_properties(record_field_marks PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                    ${PROJECT_BINARY_DIR}/bin/tests)
add_test(NAME record_field_marks COMMAND record_field_marks ${rich_scripts})

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME record_unmarked_fields
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/unmarked-fields ${PROJECT_SOURCE_DIR}
                   ${CMAKE_COMMAND} -G ${CMAKE_GENERATOR} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER})
endif()

ticklet_test(record_old_rules old_rules.c)
target_include_directories(record_old_rules PRIVATE ${PROJECT_SOURCE_DIR}/src)

ticklet_test(record_hash_mix hash_mix.c)
target_include_directories(record_hash_mix PRIVATE ${PROJECT_SOURCE_DIR}/src)

ticklet_test(record_fixtures fixtures.c)
target_include_directories(record_fixtures PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(record_fixtures PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/")

if(TARGET adventure)
  ticklet_test(record_adventure RELEASE adventure.c ${PROJECT_SOURCE_DIR}/demos/adventure/clicks.c)
  target_link_libraries(record_adventure PRIVATE adventure_game)
  target_compile_definitions(
    record_adventure PRIVATE WALKTHROUGH="${PROJECT_SOURCE_DIR}/demos/adventure/walkthrough.clicks")
endif()

if(TARGET ticklet_cli)
  add_test(NAME record_command
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command $<TARGET_FILE:ticklet_cli_checked>
                   ${CMAKE_CURRENT_SOURCE_DIR}/fixtures)
endif()
