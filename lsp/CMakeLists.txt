# Finding a file's game needs only libc, so `ticklet check --game` is in every build.
add_library(ticklet_main_script STATIC main_script.c)
ticklet_strict(ticklet_main_script)
target_include_directories(ticklet_main_script INTERFACE ${PROJECT_SOURCE_DIR})

# The language server. It calls the compiler's private functions, so the library must be static.
if(TARGET ticklet_protocol AND NOT TICKLET_SHARED)
  file(GLOB lsp_sources CONFIGURE_DEPENDS *.c)
  list(FILTER lsp_sources EXCLUDE REGEX "/main_script[.]c$")
  add_library(ticklet_lsp STATIC ${lsp_sources})
  ticklet_strict(ticklet_lsp)
  target_include_directories(ticklet_lsp PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(ticklet_lsp PRIVATE $<TARGET_PROPERTY:ticklet,COMPILE_DEFINITIONS>
                             INTERFACE TICKLET_HAS_LSP)
  target_link_libraries(ticklet_lsp PUBLIC ticklet_protocol ticklet_main_script ticklet::ticklet)
endif()
