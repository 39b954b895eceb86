# What the library needs in Microsoft's ABI, whether MSVC or Clang compiles it.

# The public macros need the standard preprocessor, which MSVC leaves off for C++.
target_compile_options(ticklet PUBLIC $<$<COMPILE_LANG_AND_ID:C,MSVC>:/Zc:preprocessor>
                                      $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor>)

# Lets a game that Clang compiles have tk_next inline. See ticklet/private/switch.h.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  list(APPEND public_flags -DTK_BUILT_BY_CLANG)
  target_compile_definitions(ticklet PUBLIC TK_BUILT_BY_CLANG)
endif()

# The address of a DLL's variable is no constant, so C could not put &tk_core_module in a static
# array. ticklet_imports gives the game a copy of each public variable, as an ELF linker does.
if(TICKLET_SHARED)
  file(GLOB public_headers ${PROJECT_SOURCE_DIR}/include/ticklet/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
  set(variables)
  foreach(header IN LISTS public_headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "TK_API extern const [a-z_]+ [a-z_]+" found "${text}")
    list(APPEND variables ${found})
  endforeach()
  set(declaration "TK_API extern const ([a-z_]+) ([a-z_]+);?")
  string(REGEX REPLACE "${declaration}" " X(\\1, \\2)" each_variable "${variables}")
  string(REGEX REPLACE "${declaration}" "#define \\2 declared_\\2\n" renames "${variables}")
  string(REGEX REPLACE "${declaration}" "#undef \\2\n" undo_renames "${variables}")
  set(imports_source ${PROJECT_BINARY_DIR}/generated/imports.c)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/imports.c.in ${imports_source} @ONLY)

  add_library(ticklet_imports STATIC ${imports_source})
  ticklet_strict(ticklet_imports)
  target_include_directories(ticklet_imports PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(ticklet INTERFACE ticklet_imports)
  list(APPEND port_libraries -lticklet_imports) # for pkg-config
  if(TICKLET_INSTALL)
    install(TARGETS ticklet_imports EXPORT ticklet)
  endif()
endif()
