# macOS on x86-64, from another system, with zig. On a Mac no toolchain file is needed.
set(CMAKE_SYSTEM_PROCESSOR x86_64)
include(${CMAKE_CURRENT_LIST_DIR}/zig-macos.cmake)
