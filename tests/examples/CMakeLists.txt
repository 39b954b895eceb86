ticklet_glob(examples ${PROJECT_SOURCE_DIR}/examples/*.c ${PROJECT_SOURCE_DIR}/examples/*.cpp)
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  if(TARGET ${name})
    add_test(NAME example_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-output ${source}
                                          $<TARGET_FILE:${name}>)
    set_tests_properties(example_${name} PROPERTIES TIMEOUT 60)
  endif()
endforeach()

if(TARGET 14_frog_crossing)
  add_test(NAME example_frog_picture COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-picture
                                             $<TARGET_FILE:14_frog_crossing>)
endif()
