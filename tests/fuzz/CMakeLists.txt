# tests/fuzz/run builds these with libFuzzer. Any other build only checks that they compile.
option(TICKLET_FUZZ "Link the fuzz targets with libFuzzer; needs clang" OFF)
if(TICKLET_FUZZ)
  target_compile_options(ticklet PRIVATE -fsanitize=fuzzer-no-link)
  # Tracing comparisons takes most of the compiler's time, and its words come from a dictionary.
  file(GLOB compiler_sources ${PROJECT_SOURCE_DIR}/src/compiler/*.c)
  set_source_files_properties(${compiler_sources} TARGET_DIRECTORY ticklet
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()

set(target_list ${CMAKE_CURRENT_BINARY_DIR}/targets.txt)
file(WRITE ${target_list} "")

# `runs` is how many inputs a short pass tries: a few seconds' worth.
function(fuzz_target name runs)
  file(APPEND ${target_list} "${name} ${runs}\n")
  if(TICKLET_FUZZ)
    add_executable(fuzz_${name} ${name}.c ${ARGN})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.c ${ARGN})
  endif()
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests
                                                  ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(fuzz_${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(fuzz_${name} PRIVATE ticklet::ticklet ${CMOCKA_LIBRARY})
  ticklet_strict(fuzz_${name})
endfunction()

fuzz_target(model 500 ../support/fixture.c)
fuzz_target(api 300 ../proofs/random_game.c)
fuzz_target(replay 10000 seeds.c)
fuzz_target(packet 300 seeds.c)
fuzz_target(compiler 1500 seeds.c scripts.c)
fuzz_target(bytecode 20000 seeds.c scripts.c)
fuzz_target(language 30000 seeds.c)
fuzz_target(save 5000 seeds.c scripts.c game.c)
fuzz_target(patch 5000 seeds.c scripts.c game.c)
if(TARGET ticklet_protocol)
  fuzz_target(framing 20000 seeds.c)
  target_link_libraries(fuzz_framing PRIVATE ticklet_protocol)
  target_compile_options(ticklet_protocol
                         PRIVATE $<$<BOOL:${TICKLET_FUZZ}>:-fsanitize=fuzzer-no-link>)
endif()
if(TARGET ticklet_debugger)
  fuzz_target(expression 20000 seeds.c)
  target_link_libraries(fuzz_expression PRIVATE ticklet_debugger)
  target_include_directories(fuzz_expression PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(fuzz_expression PRIVATE $<TARGET_PROPERTY:ticklet,COMPILE_DEFINITIONS>)
  target_compile_options(ticklet_debugger
                         PRIVATE $<$<BOOL:${TICKLET_FUZZ}>:-fsanitize=fuzzer-no-link>)
endif()
if(TARGET ticklet_lsp)
  fuzz_target(editor 300 seeds.c scripts.c)
  target_link_libraries(fuzz_editor PRIVATE ticklet_lsp)
  foreach(part ticklet_lsp ticklet_analysis)
    target_compile_options(${part} PRIVATE $<$<BOOL:${TICKLET_FUZZ}>:-fsanitize=fuzzer-no-link>)
  endforeach()
endif()
set_source_files_properties(scripts.c PROPERTIES COMPILE_DEFINITIONS
                                                 TEST_SCRIPTS="${PROJECT_SOURCE_DIR}/tests/scripts")

# The naive model is slow enough as it is.
if(TICKLET_FUZZ)
  set_source_files_properties(model.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
endif()
