# Windows in Microsoft's ABI, with clang-cl. The environment variables INCLUDE and LIB must lead to
# an SDK. For 32 bits, set CMAKE_C_COMPILER_TARGET to i686-pc-windows-msvc.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER clang-cl)
set(CMAKE_CXX_COMPILER clang-cl)
include(${CMAKE_CURRENT_LIST_DIR}/llvm-msvc.cmake)
