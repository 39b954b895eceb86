if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  return()
endif()

ticklet_test(proof_endurance endurance.c random_game.c)

ticklet_test(proof_old_kernel old_kernel.c)
target_include_directories(proof_old_kernel PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(proof_old_kernel PRIVATE -Wl,--wrap=madvise,--wrap=mprotect)
