if(TARGET adventure)
  set(folder ${PROJECT_SOURCE_DIR}/demos/adventure)
  add_test(NAME adventure COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/play $<TARGET_FILE:adventure>
                                  ${folder}/walkthrough.clicks $<$<BOOL:${MSGFMT}>:german>)
  if(MSGFMT AND TARGET ticklet_cli)
    add_test(NAME adventure_translation COMMAND ${folder}/po/update $<TARGET_FILE:ticklet_cli>
                                                --check)
  endif()
endif()
