# Checks of how the library compiles, and tests that need flags of their own.
function(script_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_SOURCE_DIR} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

script_test(headers_gcc_c headers.sh gcc -xc -std=c11)
script_test(headers_gcc_cxx headers.sh g++ -xc++ -std=c++17)
script_test(headers_clang_c headers.sh clang -xc -std=c11)
script_test(headers_clang_cxx headers.sh clang++ -xc++ -std=c++17)
script_test(freestanding freestanding.sh ${CMAKE_C_COMPILER})
script_test(layers layers.sh ${PROJECT_BINARY_DIR}/CMakeFiles/ticklet.dir/src)
script_test(msvc_dialect msvc_dialect.sh)
script_test(call_cycles call_cycles.py ${CMAKE_C_COMPILER} core entity bullet stage vm patch save
            io replay match trace)
script_test(call_cycles_planted call_cycles_planted.sh ${CMAKE_C_COMPILER})
set_tests_properties(freestanding call_cycles PROPERTIES LABELS builds)
# Older compilers have no such mark. `make test-matrix` has one that does.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  script_test(control_stack control_stack.sh ${CMAKE_C_COMPILER})
endif()

ticklet_test(core_codecs codecs.c)
target_include_directories(core_codecs PRIVATE ${PROJECT_SOURCE_DIR}/src)

ticklet_test(core_internals internals.c)
target_include_directories(core_internals PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(core_internals PRIVATE
                    -Wl,--wrap=tk_port_guard,--wrap=tk_port_shadow_stack_active)

ticklet_test(core_validator validator.c)
target_include_directories(core_validator PRIVATE ${PROJECT_SOURCE_DIR}/src)

function(registers_test name)
  ticklet_test(core_registers_${name} registers.c)
  target_compile_options(core_registers_${name} PRIVATE ${ARGN})
  target_link_libraries(core_registers_${name} PRIVATE m)
endfunction()

registers_test(plain -O0)
registers_test(optimized -O2)
registers_test(framed -Os -fno-omit-frame-pointer)
# The library's own tk_next too, as the distributions that keep frame pointers build it.
registers_test(framed_library -O2 -fno-omit-frame-pointer)
target_sources(core_registers_framed_library PRIVATE ${PROJECT_SOURCE_DIR}/src/core/task/wait.c)
target_include_directories(core_registers_framed_library PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  # One link-time unit cannot mix assembler dialects.
  registers_test(protected -O3 -fcf-protection=full -masm=intel -fno-lto)
endif()

include(CheckCSourceRuns)
set(CMAKE_REQUIRED_FLAGS -fsanitize=address)
check_c_source_runs("#include <sanitizer/asan_interface.h>\nint main(void) { return 0; }"
                    TICKLET_HAS_ASAN)
if(TICKLET_HAS_ASAN)
  ticklet_test(core_sanitized sanitized.c)
  target_compile_options(core_sanitized PRIVATE -fsanitize=address -U_FORTIFY_SOURCE)
  target_link_options(core_sanitized PRIVATE -fsanitize=address)
  add_test(NAME core_sanitized_fake_stacks COMMAND core_sanitized)
  set_tests_properties(core_sanitized PROPERTIES ENVIRONMENT
                                                 ASAN_OPTIONS=detect_stack_use_after_return=0)
  set_tests_properties(core_sanitized_fake_stacks
                       PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_stack_use_after_return=1)
else()
  add_test(NAME core_sanitized COMMAND sh -c "echo 'ASan does not run here'; exit 77")
  set_tests_properties(core_sanitized PROPERTIES SKIP_RETURN_CODE 77)
endif()
