if(NOT TARGET skyraid)
  return()
endif()

foreach(topic play media app two)
  ticklet_test(skyraid_${topic} RELEASE ${topic}.c)
  target_link_libraries(skyraid_${topic} PRIVATE skyraid_soft)
endforeach()

ticklet_test(skyraid_finale RELEASE finale.c)
target_link_libraries(skyraid_finale PRIVATE skyraid_soft)
target_compile_definitions(
  skyraid_finale PRIVATE SCRIPTS="${PROJECT_SOURCE_DIR}/demos/skyraid/finale/"
                         SCRATCH="${CMAKE_CURRENT_BINARY_DIR}/")

ticklet_test(skyraid_window RELEASE window.c)
target_link_libraries(skyraid_window PRIVATE host_desktop SDL2::SDL2)

add_test(NAME skyraid_command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command $<TARGET_FILE:skyraid>)
add_test(NAME skyraid_netplay COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/netplay $<TARGET_FILE:skyraid>)
set_tests_properties(skyraid_netplay PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME skyraid_excerpts COMMAND ${CMAKE_COMMAND} -DPAGE=docs/skyraid.md "-DKINDS=c|basic" -P
                                       ${CMAKE_CURRENT_SOURCE_DIR}/excerpts.cmake
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME skyraid_readme_excerpt COMMAND ${CMAKE_COMMAND} -DPAGE=README.md -DKINDS=c -P
                                             ${CMAKE_CURRENT_SOURCE_DIR}/excerpts.cmake
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
