# The peers are linked statically, as Ticklet is, so that they pay for no indirection.
set(peers)
foreach(name IN ITEMS boost_context ev uv_a lua5.4)
  find_library(BENCH_${name} lib${name}.a)
  if(NOT BENCH_${name})
    message(FATAL_ERROR "The benchmarks need lib${name}.a; `make bench` installs it")
  endif()
  list(APPEND peers ${BENCH_${name}})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
ticklet_program(ticklet-bench ${sources})
set_target_properties(ticklet-bench PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF)
target_link_libraries(ticklet-bench PRIVATE ${peers} m ${CMAKE_DL_LIBS})
target_compile_definitions(
  ticklet-bench
  PRIVATE BENCH_OLD_REPLAY="${PROJECT_SOURCE_DIR}/tests/record/fixtures/duel-1.replay")
ticklet_add_script(ticklet-bench script_games.tks NAME script_games NATIVE)
target_compile_definitions(ticklet-bench
                           PRIVATE SCRIPT_GAMES_LUA="${CMAKE_CURRENT_SOURCE_DIR}/script_games.lua")
if(TARGET ticklet_lsp)
  target_link_libraries(ticklet-bench PRIVATE ticklet_lsp)
endif()
