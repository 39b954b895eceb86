if(NOT TARGET ticklet_cli)
  message(STATUS "Skipping the script tests: they need TICKLET_CLI")
  return()
endif()

function(script_test name runner)
  add_test(NAME scripts_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${runner}
                                        $<TARGET_FILE:ticklet_cli_checked> ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(scripts_${name} PROPERTIES TIMEOUT 300)
endfunction()

# Each folder of scripts is one test.
ticklet_glob(scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.tks)
list(TRANSFORM scripts REPLACE "/.*" "" OUTPUT_VARIABLE topics)
list(REMOVE_DUPLICATES topics)
foreach(topic IN LISTS topics)
  script_test(${topic} run-scripts tests/scripts/${topic})
endforeach()

script_test(docs run-examples)
script_test(gettext run-gettext)
script_test(explore run-explore)
script_test(tutorial run-tutorial)
script_test(limits run-limits)
script_test(command run-command ${CMAKE_C_COMPILER})

# The playground's examples run for a minute with no error or warning. The dialogue needs a player.
foreach(example bullets cutscene door race shooter slow_motion)
  add_test(NAME scripts_playground_${example} COMMAND ticklet_cli_checked run
                                                      web/examples/${example}.tks --frames 3600
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(scripts_playground_${example} PROPERTIES FAIL_REGULAR_EXPRESSION "warning:")
endforeach()
