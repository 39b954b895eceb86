# Sets port_sources, port_libraries, bare_metal and has_mmu. The compiler's own macros pick the
# port, in src/port/target.h, so one build can cover several CPUs, as a universal macOS binary does.
file(GLOB port_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/port/*.c)
set(port_libraries)
set(bare_metal OFF)
set(has_mmu ON)

if(CMAKE_SYSTEM_NAME MATCHES "^Generic")
  set(bare_metal ON)
  set(has_mmu OFF)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Emscripten")
  set(has_mmu OFF)
  set(port_libraries -sASYNCIFY -sALLOW_MEMORY_GROWTH)
elseif(NOT WIN32)
  set(port_libraries -pthread)
endif()

# MSVC has no GNU assembly, and none of the options below. Its switch is in MASM.
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  enable_language(ASM_MASM)
  set(masm_source ${PROJECT_SOURCE_DIR}/src/port/msvc_switch.asm)
  list(APPEND port_sources ${masm_source})
  if(CMAKE_SIZEOF_VOID_P EQUAL 4) # or the game could not be linked with /SAFESEH
    set_source_files_properties(${masm_source} PROPERTIES COMPILE_OPTIONS /safeseh)
  endif()
  return()
endif()

# Link-time optimization cannot see symbols that assembly defines.
set_source_files_properties(${port_sources} PROPERTIES COMPILE_OPTIONS -fno-lto)
if(WIN32)
  return()
endif()

# One object without the CET note keeps the program from being marked as fit for a shadow stack,
# which tasks would break.
check_c_compiler_flag("-Werror -fcf-protection=none" TICKLET_HAS_CF_PROTECTION)
if(TICKLET_HAS_CF_PROTECTION)
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/port/x86_64.c APPEND PROPERTY COMPILE_OPTIONS
                                                                              -fcf-protection=none)
endif()

# The same for AArch64's guarded control stack, which -mbranch-protection=standard includes. The
# program keeps its other two marks.
check_c_compiler_flag("-Werror -mbranch-protection=pac-ret+bti" TICKLET_HAS_BRANCH_PROTECTION)
if(TICKLET_HAS_BRANCH_PROTECTION)
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/port/aarch64.c APPEND
               PROPERTY COMPILE_OPTIONS -mbranch-protection=pac-ret+bti)
endif()
