if(NOT TARGET skyraid)
  return()
endif()

foreach(topic play media)
  ticklet_test(skyraid_${topic} RELEASE ${topic}.c)
  target_link_libraries(skyraid_${topic} PRIVATE skyraid_soft)
endforeach()

ticklet_test(skyraid_window RELEASE window.c)
target_link_libraries(skyraid_window PRIVATE host_desktop SDL2::SDL2)

add_test(NAME skyraid_command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command $<TARGET_FILE:skyraid>)
add_test(NAME skyraid_excerpts COMMAND ${CMAKE_COMMAND} -DPAGE=docs/skyraid.md -P
                                       ${CMAKE_CURRENT_SOURCE_DIR}/excerpts.cmake
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME skyraid_readme_excerpt COMMAND ${CMAKE_COMMAND} -DPAGE=README.md -P
                                             ${CMAKE_CURRENT_SOURCE_DIR}/excerpts.cmake
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
