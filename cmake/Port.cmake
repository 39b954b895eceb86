# Picks the port: sets port_sources and port_libraries.
set(port ${PROJECT_SOURCE_DIR}/src/port)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  message(FATAL_ERROR "Ticklet has no port for ${CMAKE_SYSTEM_NAME} on ${CMAKE_SYSTEM_PROCESSOR}")
endif()
set(port_sources ${port}/x86_64.c ${port}/posix.c ${port}/posix_overflow.c ${port}/sanitizer.c)
set(port_libraries -pthread)

# Link-time optimization cannot see symbols that assembly defines. And one object without the CET
# note keeps the program from being marked as fit for a shadow stack, which tasks would break.
set_source_files_properties(${port}/x86_64.c PROPERTIES
  COMPILE_OPTIONS "-fno-lto;-fcf-protection=none")
