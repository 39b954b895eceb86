if(NOT TICKLET_BOARD STREQUAL megadrive)
  message(FATAL_ERROR "TICKLET_ROM needs cmake/toolchains/megadrive.cmake")
endif()

file(GLOB art CONFIGURE_DEPENDS ../art/*.c)
file(GLOB art_headers CONFIGURE_DEPENDS ../art/*.h)
file(GLOB game CONFIGURE_DEPENDS ../game/*.c ../sound/*.c)

find_program(NATIVE_C_COMPILER NAMES cc gcc clang NO_CMAKE_FIND_ROOT_PATH)
add_custom_command(
  OUTPUT baked.c COMMAND ${NATIVE_C_COMPILER} -std=c11 -I${PROJECT_SOURCE_DIR}/include -o bake
                         ${CMAKE_CURRENT_SOURCE_DIR}/bake.c ${art} COMMAND ./bake >baked.c
  DEPENDS bake.c baked.h ${art} ${art_headers})

ticklet_program(skyraid_rom main.c display.c meter.c baked.c ${art} ${game})
target_link_libraries(skyraid_rom PRIVATE host_megadrive)
ticklet_megadrive_rom(skyraid_rom ${PROJECT_BINARY_DIR}/skyraid.gen)
