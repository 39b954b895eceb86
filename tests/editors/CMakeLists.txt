add_test(NAME editors_keywords COMMAND tests/editors/check-keywords
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
