# ticklet.hpp under ASan. `make test-ports` runs the same tests optimized, and on Windows.
if(CMAKE_CROSSCOMPILING OR NOT plain_c_flags OR NOT TICKLET_TIMER_COUNT EQUAL 8)
  return()
endif()

function(cpp_test name)
  add_test(NAME cpp_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_SOURCE_DIR}
                                    $<TARGET_FILE:ticklet_checked> ${ARGN})
  set_tests_properties(cpp_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

cpp_test(gcc g++)
cpp_test(clang clang++)
cpp_test(no_exceptions clang++ -fno-exceptions -fno-rtti)
