# JSON messages over a pipe or a socket, for the servers that editors talk to.
add_library(ticklet_protocol STATIC framing.c channel.c)
ticklet_strict(ticklet_protocol)
set_target_properties(ticklet_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET
                                                                               hidden)
target_include_directories(ticklet_protocol INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(ticklet_protocol SYSTEM PUBLIC $<BUILD_INTERFACE:${JANSSON_INCLUDE_DIR}>)
target_link_libraries(ticklet_protocol PUBLIC ${JANSSON_LIBRARY} $<$<BOOL:${WIN32}>:ws2_32>)
target_compile_definitions(ticklet_protocol INTERFACE $<BUILD_INTERFACE:TICKLET_HAS_JSON>)
