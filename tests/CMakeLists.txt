add_library(test_support STATIC support/fixture.c support/cases.c)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC ${CMOCKA_LIBRARY} $<$<BOOL:${UNIX}>:m>)
# Each test picks the build of the library that it links.
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
  set_property(TARGET test_support APPEND PROPERTY ${property}
                                                   $<TARGET_PROPERTY:ticklet,INTERFACE_${property}>)
endforeach()
ticklet_strict(test_support)

# One cmocka program, as one CTest test. It links the checked library, unless RELEASE is among the
# arguments, as it must be for a test that links a demo.
function(ticklet_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test RELEASE "" "")
  add_executable(${name} ${test_UNPARSED_ARGUMENTS})
  ticklet_strict(${name})
  if(test_RELEASE)
    target_link_libraries(${name} PRIVATE test_support ticklet::ticklet)
  else()
    target_link_libraries(${name} PRIVATE test_support ticklet_checked)
    target_compile_definitions(${name} PRIVATE TK_CHECKED) # for those that see private headers
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

# Each unit/LAYER/TOPIC.c becomes the test LAYER_TOPIC.
ticklet_glob(unit_tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*/*.c)
foreach(source IN LISTS unit_tests)
  string(REGEX REPLACE "^unit/(.+)/(.+)\\.c$" "\\1_\\2" name ${source})
  ticklet_test(${name} ${source})
endforeach()
foreach(name entity_chains entity_exact_waits stage_large_floors vm_strings vm_warnings
)# these test the old rules
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endforeach()
target_include_directories(stage_translation PRIVATE ${PROJECT_SOURCE_DIR}/src)

# The command over the checked library, for the tests that run scripts.
get_target_property(library_is_checked ticklet_checked ALIASED_TARGET)
if(TARGET ticklet_cli AND library_is_checked)
  add_executable(ticklet_cli_checked ALIAS ticklet_cli)
elseif(TARGET ticklet_cli)
  get_target_property(cli_sources ticklet_cli SOURCES)
  add_executable(ticklet_cli_checked ${cli_sources})
  get_target_property(cli_libraries ticklet_cli LINK_LIBRARIES)
  list(REMOVE_ITEM cli_libraries ticklet::ticklet ticklet_debugger) # both are unchecked
  target_link_libraries(ticklet_cli_checked PRIVATE ${cli_libraries} ticklet_checked)
  ticklet_strict(ticklet_cli_checked)
  set_target_properties(
    ticklet_cli_checked PROPERTIES EXPORT_COMPILE_COMMANDS OFF OUTPUT_NAME ticklet
                                   RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
endif()

target_include_directories(core_bursts PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(compiler_symbols PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(match_drops PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(match_packets PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(bullet_model PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(bullet_volleys PRIVATE ${PROJECT_SOURCE_DIR}/src)

ticklet_add_each_subdirectory(tests)
