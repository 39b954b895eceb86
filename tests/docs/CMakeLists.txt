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

# Builds a page's C blocks as a program, which tests/docs/run-PAGE then checks against the page.
function(docs_program page program)
  set(file ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  add_custom_command(OUTPUT ${program}.c DEPENDS ${file} VERBATIM
                     COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/blocks c ${file} > ${program}.c)
  ticklet_program(${program} ${CMAKE_CURRENT_BINARY_DIR}/${program}.c)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                              ${PROJECT_BINARY_DIR}/bin/tests)
  docs_test(${page} tests/docs/run-${page} ${file} $<TARGET_FILE:${program}>)
endfunction()

docs_program(tutorial moles)

if(UNIX) # the example uses BSD sockets
  docs_program(netplay tug)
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
