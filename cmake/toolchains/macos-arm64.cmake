# macOS on arm64, from another system, with zig. On a Mac no toolchain file is needed.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/zig-macos.cmake)
