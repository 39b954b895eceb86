# MSVC, as far as make-sdk can stand in for it. Its bin folder must be on the path.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER cl)
set(CMAKE_CXX_COMPILER cl)
set(CMAKE_ASM_MASM_COMPILER ml)
find_program(CMAKE_LINKER lld-link)
find_program(CMAKE_AR llvm-lib)
find_program(CMAKE_MT llvm-mt)
set(CMAKE_RC_COMPILER rc)
