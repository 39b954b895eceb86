ticklet_program(native_write_programs write_programs.c random_script.c bindings.c)

# Compiling the C is the slow part, so only some of the programs are optimized.
ticklet_glob(scripts ${PROJECT_SOURCE_DIR}/tests/scripts/*/*.tks)
list(APPEND scripts ${CMAKE_CURRENT_SOURCE_DIR}/corners.tks)
add_custom_command(
  OUTPUT plain.c optimized.c DEPENDS native_write_programs ${scripts}
  COMMAND native_write_programs plain.c plain 1 8 ${scripts}
  COMMAND native_write_programs optimized.c optimized 101 1 ${CMAKE_CURRENT_SOURCE_DIR}/corners.tks
  VERBATIM)
set_source_files_properties(plain.c PROPERTIES COMPILE_OPTIONS "-O0;-g0")
set_source_files_properties(optimized.c PROPERTIES COMPILE_OPTIONS "-O2;-g0")

ticklet_test(native_scripts differential.c loading.c player.c bindings.c random_script.c plain.c
             optimized.c)
target_include_directories(native_scripts PRIVATE . ${PROJECT_SOURCE_DIR}/src)
