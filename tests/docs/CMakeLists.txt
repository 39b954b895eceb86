# The C examples of each page, put together in order, must compile.
set(pages docs/debugging.md docs/entities.md docs/time.md docs/world.md docs/tasks.md docs/rewind.md docs/stage.md)
foreach(page IN LISTS pages)
  get_filename_component(name ${page} NAME_WE)
  add_test(NAME docs_${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile-examples ${CMAKE_C_COMPILER} ${page}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
