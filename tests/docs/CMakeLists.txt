# The C examples of each page, put together in order, must compile.
set(pages
    docs/debugging.md docs/entities.md docs/time.md docs/world.md docs/tasks.md docs/bullets.md
    docs/rewind.md docs/stage.md docs/script-embedding.md docs/patching.md docs/translation.md
    docs/script-native.md)
foreach(page IN LISTS pages)
  get_filename_component(name ${page} NAME_WE)
  add_test(NAME docs_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile-examples
                                     ${CMAKE_C_COMPILER} ${page}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

function(docs_test name)
  add_test(NAME docs_${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

set(tutorial ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
add_custom_command(OUTPUT moles.c DEPENDS ${tutorial} VERBATIM
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/blocks c ${tutorial} > moles.c)
ticklet_program(moles ${CMAKE_CURRENT_BINARY_DIR}/moles.c)
set_target_properties(moles PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
docs_test(tutorial tests/docs/run-tutorial ${tutorial} $<TARGET_FILE:moles>)

if(UNIX) # the example uses BSD sockets
  set(netplay ${PROJECT_SOURCE_DIR}/docs/netplay.md)
  add_custom_command(OUTPUT tug.c DEPENDS ${netplay} VERBATIM
                     COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/blocks c ${netplay} > tug.c)
  ticklet_program(tug ${CMAKE_CURRENT_BINARY_DIR}/tug.c)
  set_target_properties(tug PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
  docs_test(netplay tests/docs/run-netplay ${netplay} $<TARGET_FILE:tug>)
  set_tests_properties(docs_netplay PROPERTIES TIMEOUT 120)
endif()

ticklet_program(bullet_picture bullet_picture.c)
set_target_properties(bullet_picture PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${PROJECT_BINARY_DIR}/bin/tests)
docs_test(bullet_pictures tests/docs/bullet-pictures $<TARGET_FILE:bullet_picture>)

docs_test(cpp sh -c "tests/docs/blocks cpp docs/cpp.md | c++ -std=c++17 -Wall -Werror -Iinclude \
-fsyntax-only -xc++ -")
docs_test(reference tests/docs/check-reference)
docs_test(pages tests/docs/check-pages)
if(TARGET ticklet_cli)
  docs_test(man_page tests/docs/check-man-page docs/ticklet.1 $<TARGET_FILE:ticklet_cli>)
  set_tests_properties(docs_man_page PROPERTIES SKIP_RETURN_CODE 77)
endif()
