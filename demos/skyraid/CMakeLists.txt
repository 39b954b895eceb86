# The game is freestanding: a ROM needs only these three folders.
file(GLOB game_sources CONFIGURE_DEPENDS art/*.c game/*.c sound/*.c)
add_library(skyraid_game STATIC ${game_sources})
target_include_directories(skyraid_game PUBLIC ${PROJECT_SOURCE_DIR}/demos)
target_link_libraries(skyraid_game PUBLIC ticklet::ticklet)
target_compile_definitions(skyraid_game PRIVATE TK_WAIT_LINES)
ticklet_strict(skyraid_game)

add_library(skyraid_soft STATIC soft/screen.c soft/playthrough.c soft/speaker.c soft/task_view.c)
target_link_libraries(skyraid_soft PUBLIC skyraid_game host_common)
ticklet_strict(skyraid_soft)

ticklet_program(skyraid main.c)
target_link_libraries(skyraid PRIVATE skyraid_soft host_platform)

if(TARGET host_desktop)
  ticklet_program(skyraid_film film.c)
  target_link_libraries(skyraid_film PRIVATE skyraid_soft host_desktop)
endif()
