# What the two macOS toolchain files share.
find_program(ZIG zig)
if(NOT ZIG)
  message(FATAL_ERROR "zig was not found; it is the compiler that has macOS's C library")
endif()
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_C_COMPILER ${ZIG} cc -target ${CMAKE_SYSTEM_PROCESSOR}-macos)
set(CMAKE_C_CREATE_STATIC_LIBRARY "\"${ZIG}\" ar rcs --format=darwin <TARGET> <OBJECTS>")
set(CMAKE_INSTALL_NAME_TOOL install_name_tool) # CMake insists on a name, but never runs it here
