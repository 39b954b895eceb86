# The game is freestanding: a ROM needs only these three folders.
file(GLOB game_sources CONFIGURE_DEPENDS art/*.c game/*.c sound/*.c)
add_library(skyraid_game STATIC ${game_sources})
target_include_directories(skyraid_game PUBLIC ${PROJECT_SOURCE_DIR}/demos)
target_link_libraries(skyraid_game PUBLIC ticklet::ticklet)
target_compile_definitions(skyraid_game PRIVATE TK_WAIT_LINES)
ticklet_strict(skyraid_game)

# A build for another machine names a `ticklet` that runs on this one.
if(TICKLET_COMMAND)
  set(command ${TICKLET_COMMAND})
elseif(TARGET ticklet_cli)
  set(command ticklet_cli)
else()
  message(STATUS "Skipping Skyraid: it needs the ticklet command")
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS finale/*.tks)
set(bytecode ${CMAKE_CURRENT_BINARY_DIR}/moth_script.c)
add_custom_command(
  OUTPUT ${bytecode} COMMAND ${command} build moth.tks -o ${bytecode} --name script_moth --native
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/finale DEPENDS ${command} ${scripts} VERBATIM)

file(GLOB soft_sources CONFIGURE_DEPENDS soft/*.c finale/*.c)
add_library(skyraid_soft STATIC ${soft_sources} ${bytecode})
target_link_libraries(skyraid_soft PUBLIC skyraid_game host_common)
ticklet_strict(skyraid_soft)

ticklet_program(skyraid main.c editing.c settings.c setup.c)
target_link_libraries(skyraid PRIVATE skyraid_soft host_platform)
if(TARGET ticklet::debugger) # which defines TICKLET_HAS_DEBUGGER
  target_link_libraries(skyraid PRIVATE ticklet::debugger)
  target_compile_definitions(skyraid
                             PRIVATE MOTH_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/finale/moth.tks")
endif()

if(NOT EMSCRIPTEN)
  find_library(ENET_LIBRARY enet)
  find_path(ENET_INCLUDE_DIR enet/enet.h)
endif()
if(ENET_LIBRARY AND ENET_INCLUDE_DIR)
  target_sources(skyraid PRIVATE net/link.c net/netplay.c)
  target_include_directories(skyraid SYSTEM PRIVATE ${ENET_INCLUDE_DIR})
  target_link_libraries(skyraid PRIVATE ${ENET_LIBRARY} "$<$<BOOL:${WIN32}>:ws2_32;winmm>")
else()
  message(STATUS "Skyraid will have no network play: that needs ENet")
  target_sources(skyraid PRIVATE net/absent.c)
endif()

if(TARGET host_desktop)
  ticklet_program(skyraid_film film.c)
  target_link_libraries(skyraid_film PRIVATE skyraid_soft host_desktop)
endif()
