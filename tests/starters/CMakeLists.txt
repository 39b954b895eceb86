# The starters share their logic, and it needs no window. `make test-starters` runs them whole.
set(starters ${PROJECT_SOURCE_DIR}/starters)
foreach(file game.c game.h game.tks)
  add_test(NAME starters_share_${file} COMMAND ${CMAKE_COMMAND} -E compare_files
                                               ${starters}/sdl3/${file} ${starters}/raylib/${file})
endforeach()

ticklet_test(starters_game RELEASE logic.c ${starters}/sdl3/game.c)
target_include_directories(starters_game PRIVATE ${starters}/sdl3)
target_compile_definitions(starters_game PRIVATE SCRIPT_PATH="${starters}/sdl3/game.tks")
