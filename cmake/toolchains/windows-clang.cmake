# Windows in Microsoft's ABI, with Clang's usual options. The environment variables INCLUDE and LIB
# must lead to an SDK.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
include(${CMAKE_CURRENT_LIST_DIR}/llvm-msvc.cmake)
