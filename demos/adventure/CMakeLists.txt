# A build for another machine names a `ticklet` that runs on this one.
if(NOT TICKLET_COMMAND AND NOT TARGET ticklet_cli)
  message(STATUS "Skipping the adventure: it needs the ticklet command")
  return()
endif()

find_program(MSGFMT msgfmt NO_CMAKE_FIND_ROOT_PATH)
if(NOT MSGFMT)
  message(STATUS "The adventure will have no German: that needs gettext's msgfmt")
endif()
set(po ${CMAKE_CURRENT_SOURCE_DIR}/po)
set(german ${CMAKE_CURRENT_BINARY_DIR}/german.c)
add_custom_command(
  OUTPUT ${german} DEPENDS ${po}/de.po ${po}/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DMSGFMT=${MSGFMT} -DPO=${po}/de.po -DNAME=german -P ${po}/embed.cmake)

# The game needs neither SDL nor libc.
file(GLOB art CONFIGURE_DEPENDS art/*.c)
add_library(adventure_game STATIC game.c screen.c speaker.c ${art} ${german})
ticklet_add_script(adventure_game script/adventure.tks)
target_link_libraries(adventure_game PUBLIC host_common)
ticklet_strict(adventure_game)

ticklet_program(adventure main.c clicks.c play.c)
set(walkthrough ${CMAKE_CURRENT_SOURCE_DIR}/walkthrough.clicks)
if(EMSCRIPTEN)
  target_link_options(adventure PRIVATE --embed-file "${walkthrough}@walkthrough.clicks")
  set_target_properties(adventure PROPERTIES LINK_DEPENDS ${walkthrough})
  set(walkthrough walkthrough.clicks)
endif()
target_compile_definitions(adventure PRIVATE ADVENTURE_WALKTHROUGH="${walkthrough}")
target_link_libraries(adventure PRIVATE adventure_game host_platform)
if(TARGET ticklet::debugger) # which defines TICKLET_HAS_DEBUGGER
  target_link_libraries(adventure PRIVATE ticklet::debugger)
  target_compile_definitions(
    adventure PRIVATE ADVENTURE_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/script/adventure.tks")
endif()
