if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  return()
endif()

ticklet_test(proof_endurance endurance.c random_game.c)

ticklet_test(proof_old_kernel old_kernel.c)
target_include_directories(proof_old_kernel PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(proof_old_kernel PRIVATE -Wl,--wrap=madvise,--wrap=mprotect)

# Link-time optimization would resolve or drop these calls before the linker could route them.
if(NOT CMAKE_C_FLAGS MATCHES "-flto")
  ticklet_test(proof_no_memory no_memory.c)
  target_compile_definitions(
    proof_no_memory
    PRIVATE TEST_SCRIPT="${PROJECT_SOURCE_DIR}/tests/scripts/language/shadowing.tks")
  target_link_options(proof_no_memory PRIVATE
                      -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=mmap)
endif()
