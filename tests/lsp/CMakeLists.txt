ticklet_test(lsp_script_tools script_tools.c ${PROJECT_SOURCE_DIR}/cli/modules.c RELEASE)
target_include_directories(lsp_script_tools PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(lsp_script_tools PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(TARGET ticklet_lsp)
  ticklet_test(lsp_server server.c ${PROJECT_SOURCE_DIR}/cli/modules.c RELEASE)
  target_link_libraries(lsp_server PRIVATE ticklet_lsp)
endif()

if(TARGET ticklet_cli)
  foreach(part fmt game add_script messages neovim)
    add_test(NAME lsp_${part}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${part} $<TARGET_FILE:ticklet_cli>
                     $<TARGET_FILE:ticklet> ${CMAKE_C_COMPILER} "${CMAKE_C_FLAGS}")
    set_tests_properties(lsp_${part} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
  endforeach()
endif()
