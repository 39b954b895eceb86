# ticklet::megadrive is the start-up code, the arithmetic and the log of a ROM that has no SDK.
add_library(ticklet_megadrive STATIC start.c board.c m68000_arithmetic.c)
add_library(ticklet::megadrive ALIAS ticklet_megadrive)
ticklet_strict(ticklet_megadrive)
target_compile_options(ticklet_megadrive PRIVATE -O2 -fno-lto)
target_include_directories(ticklet_megadrive PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Debian's libgcc is for the 68020, so it is left out: a missing helper fails the link,
# not the game.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/megadrive.ld)
target_link_libraries(ticklet_megadrive PUBLIC ticklet::ticklet)
target_link_options(ticklet_megadrive INTERFACE -nostdlib -static -T${script}
                    LINKER:--build-id=none,-z,noexecstack,--gc-sections)
set_property(TARGET ticklet_megadrive PROPERTY INTERFACE_LINK_DEPENDS ${script})

# Links a program as a ROM, and writes its image to `path`.
function(ticklet_megadrive_rom target path)
  target_link_libraries(${target} PRIVATE ticklet::megadrive)
  add_custom_command(
    TARGET ${target} POST_BUILD BYPRODUCTS ${path} COMMAND ${CMAKE_OBJCOPY} -O binary --pad-to
                                                           0x20000 $<TARGET_FILE:${target}> ${path})
endfunction()
