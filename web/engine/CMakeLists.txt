# The playground's compiler and game, as one script that a worker runs.
ticklet_program(playground_engine game.c project.c view.c ${PROJECT_SOURCE_DIR}/cli/modules.c)
target_include_directories(playground_engine PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(playground_engine PRIVATE $<TARGET_PROPERTY:ticklet,COMPILE_DEFINITIONS>)
target_link_libraries(playground_engine PRIVATE adventure_game ticklet_analysis)
target_link_options(playground_engine PRIVATE --no-entry -sSINGLE_FILE -sMODULARIZE
                    -sEXPORT_NAME=createEngine -sENVIRONMENT=worker -sTOTAL_STACK=2097152)
# Script tasks have no stacks to switch. This must come after the library's own link options.
set(CMAKE_C_STANDARD_LIBRARIES -sASYNCIFY=0)
