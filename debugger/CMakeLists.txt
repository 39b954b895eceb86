# The script debugger. It calls the library's private functions, so that library must be static.
file(GLOB debugger_sources CONFIGURE_DEPENDS *.c)
add_library(ticklet_debugger STATIC ${debugger_sources})
add_library(ticklet::debugger ALIAS ticklet_debugger)
ticklet_strict(ticklet_debugger)
set_target_properties(
  ticklet_debugger PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden EXPORT_NAME
                                                                                      debugger)
target_include_directories(ticklet_debugger PRIVATE ${PROJECT_SOURCE_DIR}/src)
# TK_CHECKED changes the layout of a world, so the two libraries must agree on it.
target_compile_definitions(ticklet_debugger PRIVATE $<TARGET_PROPERTY:ticklet,COMPILE_DEFINITIONS>
                           INTERFACE $<BUILD_INTERFACE:TICKLET_HAS_DEBUGGER>)
target_link_libraries(ticklet_debugger PUBLIC ticklet::ticklet PRIVATE ticklet_protocol)

if(TICKLET_INSTALL)
  install(TARGETS ticklet_debugger ticklet_protocol EXPORT ticklet)
endif()
