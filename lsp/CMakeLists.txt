# Finding a file's game needs only libc, so `ticklet check --game` is in every build.
add_library(ticklet_main_script STATIC main_script.c)
ticklet_strict(ticklet_main_script)
target_include_directories(ticklet_main_script INTERFACE ${PROJECT_SOURCE_DIR})

# These call the compiler's private functions, so the library must be static.
if(TICKLET_SHARED)
  return()
endif()

add_library(ticklet_analysis STATIC builtin_docs.c candidates.c descriptions.c games.c
                                    index_lookup.c words.c)
ticklet_strict(ticklet_analysis)
target_include_directories(ticklet_analysis PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(ticklet_analysis PRIVATE $<TARGET_PROPERTY:ticklet,COMPILE_DEFINITIONS>)
target_link_libraries(ticklet_analysis PUBLIC ticklet_main_script ticklet::ticklet)

# The language server.
if(TARGET ticklet_protocol)
  add_library(ticklet_lsp STATIC completion.c diagnostics.c documents.c hover.c navigation.c
                                 positions.c quick_fixes.c rename.c server.c signature_help.c)
  ticklet_strict(ticklet_lsp)
  target_include_directories(ticklet_lsp PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(ticklet_lsp PRIVATE $<TARGET_PROPERTY:ticklet,COMPILE_DEFINITIONS>
                             INTERFACE TICKLET_HAS_LSP)
  target_link_libraries(ticklet_lsp PUBLIC ticklet_protocol ticklet_analysis)
endif()
