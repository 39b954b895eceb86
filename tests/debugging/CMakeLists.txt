if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  return()
endif()

ticklet_program(patient patient.c ../proofs/random_game.c)
target_include_directories(patient PRIVATE ${PROJECT_SOURCE_DIR}/tests)
set_target_properties(patient PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)

# Valgrind 3.19 gives up on the DWARF 5 that Clang writes.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
  target_compile_options(ticklet PRIVATE -fdebug-default-version=4)
  target_compile_options(patient PRIVATE -fdebug-default-version=4)
endif()

# Both need debug information. Valgrind cannot decode every instruction that a new CPU has.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(flags " ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
set(unfit_for_gdb "-fsanitize")
set(unfit_for_valgrind "-fsanitize|-march=native")
foreach(tool gdb valgrind)
  if(flags MATCHES " -g" AND NOT flags MATCHES "${unfit_for_${tool}}")
    add_test(NAME debugging_${tool} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${tool}
                                            $<TARGET_FILE:patient>)
  else()
    add_test(NAME debugging_${tool} COMMAND sh -c "echo 'Not with these compiler flags'; exit 77")
  endif()
  set_tests_properties(debugging_${tool} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
add_test(NAME debugging_wait_lines COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/every_wait_has_a_line
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/include/ticklet)

ticklet_test(debugging_traced traced.c ../proofs/random_game.c)
set(expect ${CMAKE_CURRENT_SOURCE_DIR}/expect)
set(traces known.json random.json crashed.json)
set(writers debugging_traced)
if(TARGET skyraid)
  ticklet_test(debugging_skyraid_key RELEASE skyraid_key.c)
  target_link_libraries(debugging_skyraid_key PRIVATE skyraid_soft)
  add_test(NAME debugging_skyraid
           COMMAND ${expect} 0 "65536 +[0-9]+  dart$" $<TARGET_FILE:skyraid> --headless --frames
                   600 --tasks --stack-report --trace skyraid.json --screenshot tasks.png)
  list(APPEND traces skyraid.json)
  list(APPEND writers debugging_skyraid)
endif()
if(TARGET ticklet_cli)
  add_test(NAME debugging_command COMMAND ticklet_cli run --trace script.json
                                          ${CMAKE_CURRENT_SOURCE_DIR}/traced.tks)
  add_test(NAME debugging_full_disk
           COMMAND ${expect} 1 "/dev/full: error: cannot write the whole trace"
                   $<TARGET_FILE:ticklet_cli> run --trace /dev/full
                   ${CMAKE_CURRENT_SOURCE_DIR}/traced.tks)
  list(APPEND traces script.json)
  list(APPEND writers debugging_command)
endif()
add_test(NAME debugging_traces COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/check_trace.py ${traces})
set_tests_properties(${writers} PROPERTIES FIXTURES_SETUP traces)
set_tests_properties(debugging_traces PROPERTIES FIXTURES_REQUIRED traces)
