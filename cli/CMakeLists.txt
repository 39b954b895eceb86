file(GLOB cli_sources CONFIGURE_DEPENDS *.c)
ticklet_program(ticklet_cli ${cli_sources})
set_target_properties(ticklet_cli PROPERTIES OUTPUT_NAME ticklet)
if(WIN32 AND NOT MINGW AND NOT MSVC) # Clang for the MSVC target, where CMake always embeds one
  target_sources(ticklet_cli PRIVATE ticklet.manifest)
elseif(WIN32)
  enable_language(RC)
  target_sources(ticklet_cli PRIVATE manifest.rc)
  if(MSVC) # or the linker would add a second manifest
    target_link_options(ticklet_cli PRIVATE LINKER:/MANIFEST:NO)
  endif()
endif()
if(TARGET ticklet_protocol) # which defines TICKLET_HAS_JSON
  target_link_libraries(ticklet_cli PRIVATE ticklet_protocol)
endif()
if(TARGET ticklet_debugger) # which defines TICKLET_HAS_DEBUGGER
  target_link_libraries(ticklet_cli PRIVATE ticklet_debugger)
endif()
if(TARGET ticklet_lsp) # which defines TICKLET_HAS_LSP
  target_link_libraries(ticklet_cli PRIVATE ticklet_lsp)
endif()
target_link_libraries(ticklet_cli PRIVATE ticklet_main_script)
if(TICKLET_INSTALL)
  install(TARGETS ticklet_cli)
  install(FILES ${PROJECT_SOURCE_DIR}/docs/ticklet.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
