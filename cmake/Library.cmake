include(CheckCCompilerFlag)
include(${CMAKE_CURRENT_LIST_DIR}/Layers.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Port.cmake)

ticklet_list_layers(${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS)
if(bare_metal)
  list(APPEND freestanding_sources ${history_sources})
  set(hosted_sources)
endif()

# BUILD_SHARED_LIBS is not heeded: a shared Ticklet has no inline tk_next, so it must be asked for.
option(TICKLET_SHARED "Build a shared library" OFF)
set(library_kind STATIC)
if(TICKLET_SHARED AND NOT has_mmu)
  message(FATAL_ERROR "TICKLET_SHARED is on, but this target has no shared libraries")
elseif(TICKLET_SHARED)
  set(library_kind SHARED)
endif()

add_library(ticklet ${library_kind} ${port_sources} ${freestanding_sources} ${hosted_sources})
add_library(ticklet::ticklet ALIAS ticklet)
ticklet_strict(ticklet)
set_target_properties(ticklet PROPERTIES POSITION_INDEPENDENT_CODE ${has_mmu} C_VISIBILITY_PRESET
                                                                              hidden)
# CMake refuses a C feature in a project that has enabled only C++.
target_compile_features(ticklet INTERFACE $<$<BOOL:$<C_COMPILER_ID>>:c_std_11>)
target_compile_definitions(ticklet PRIVATE TK_BUILDING)
target_include_directories(
  ticklet PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}> PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ticklet PUBLIC ${port_libraries})

# Before anything compiles: each field of a world's state must say whether it is hashed and saved.
set(field_table ${PROJECT_BINARY_DIR}/generated/field_table.h)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h
     ${PROJECT_SOURCE_DIR}/src/*.h)
add_custom_command(
  OUTPUT ${field_table} COMMAND ${CMAKE_COMMAND} -DOUTPUT=${field_table} -P
                                ${CMAKE_CURRENT_LIST_DIR}/FieldMarks.cmake
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/FieldMarks.cmake ${headers} ${freestanding_sources}
  COMMENT "Checking the marks on the fields of a world's state" VERBATIM)
target_sources(ticklet PRIVATE ${field_table})

# Compiled as one file, a layer has one copy of each inline function, which saves ROM. It also
# builds several times faster, above all with cross compilers that are slow to start.
option(TICKLET_UNITY "Compile each layer of the library as one file" ${CMAKE_CROSSCOMPILING})
if(TICKLET_UNITY AND NOT CMAKE_VERSION VERSION_LESS 3.18)
  set_target_properties(ticklet PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set(compiler_sources ${hosted_sources})
  list(FILTER compiler_sources INCLUDE REGEX "src/compiler/[^/]+$")
  foreach(source IN LISTS freestanding_sources compiler_sources)
    file(RELATIVE_PATH layer ${PROJECT_SOURCE_DIR}/src ${source})
    string(REGEX MATCH "^[^/]+" layer ${layer})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${layer})
  endforeach()
endif()

# WebAssembly cannot pick at run time, and an engine with no SIMD refuses the whole module.
option(TICKLET_WASM_SIMD "Move bullets with WebAssembly SIMD" ON)
if(EMSCRIPTEN AND TICKLET_WASM_SIMD)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/bullet/bullet_kernel_simd.c
                              PROPERTIES COMPILE_OPTIONS -msimd128)
endif()

# So that a program can drop what it does not call.
if(MSVC)
  target_compile_options(ticklet PRIVATE "$<$<COMPILE_LANGUAGE:C>:/Gy;/Gw>")
else()
  target_compile_options(ticklet PRIVATE -ffunction-sections -fdata-sections)
endif()

# A C++ task that has ended unwinds by an exception, which passes through the library's waits.
if(MSVC)
  target_compile_options(ticklet INTERFACE $<$<COMPILE_LANGUAGE:CXX>:/EHc->)
elseif(has_mmu)
  target_compile_options(ticklet PRIVATE -fexceptions)
endif()

# Binding a libc function at its first call takes kilobytes, which a packed stack does not have.
if(NOT WIN32)
  check_c_compiler_flag("-Werror -fno-plt" TICKLET_HAS_NO_PLT)
endif()
if(TICKLET_HAS_NO_PLT AND has_mmu)
  target_compile_options(ticklet PRIVATE -fno-plt)
endif()

# What users must compile with. Without probes, a large frame could jump over a guard page.
set(public_flags)
if(NOT WIN32) # Windows always probes
  check_c_compiler_flag("-Werror -fstack-clash-protection" TICKLET_HAS_STACK_CLASH)
endif()
if(TICKLET_HAS_STACK_CLASH AND has_mmu)
  list(APPEND public_flags -fstack-clash-protection)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND public_flags --param=stack-clash-protection-guard-size=12) # it assumes 64 KiB
  endif()
  target_compile_options(ticklet PUBLIC "$<$<COMPILE_LANGUAGE:C,CXX>:${public_flags}>")
endif()
if(TICKLET_SHARED)
  # A minor release may add fields to structs that the game allocates.
  set_target_properties(
    ticklet PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION
                                                  ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  list(APPEND public_flags -DTK_SHARED)
  target_compile_definitions(ticklet PUBLIC TK_SHARED)
  if(TICKLET_HAS_NO_PLT) # the game's calls of the library would now be bound late too
    list(APPEND public_flags -fno-plt)
    target_compile_options(ticklet INTERFACE $<$<COMPILE_LANGUAGE:C,CXX>:-fno-plt>)
  endif()
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC" OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
  include(${CMAKE_CURRENT_LIST_DIR}/Msvc.cmake)
endif()
if(NOT TICKLET_TIMER_COUNT EQUAL 8)
  list(APPEND public_flags -DTK_TIMER_COUNT=${TICKLET_TIMER_COUNT})
  target_compile_definitions(ticklet PUBLIC TK_TIMER_COUNT=${TICKLET_TIMER_COUNT})
endif()

option(TICKLET_CHECKED "Assert the library's invariants, and validate a world after each step" OFF)
if(TICKLET_CHECKED)
  target_compile_definitions(ticklet PRIVATE TK_CHECKED)
endif()

# Adds ticklet_checked, for the tests: the same library with TK_CHECKED. One build folder can then
# hold checked tests, and demos and benchmarks that run at full speed.
function(ticklet_add_checked_library)
  if(TICKLET_CHECKED OR CMAKE_C_FLAGS MATCHES "-DTK_CHECKED")
    add_library(ticklet_checked ALIAS ticklet)
    return()
  endif()
  add_library(ticklet_checked STATIC EXCLUDE_FROM_ALL ${port_sources} ${freestanding_sources}
                                                      ${hosted_sources})
  foreach(property
          C_STANDARD C_STANDARD_REQUIRED C_EXTENSIONS C_VISIBILITY_PRESET POSITION_INDEPENDENT_CODE
          COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES
          INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_OPTIONS INTERFACE_INCLUDE_DIRECTORIES
          INTERFACE_LINK_LIBRARIES)
    get_property(value TARGET ticklet PROPERTY ${property})
    set_property(TARGET ticklet_checked PROPERTY ${property} ${value})
  endforeach()
  target_compile_definitions(ticklet_checked PRIVATE TK_CHECKED)
  # So that the lint reads each file once, and with its checks in.
  set_target_properties(ticklet PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

if(TICKLET_BOARD STREQUAL "megadrive")
  add_subdirectory(${PROJECT_SOURCE_DIR}/src/port/megadrive)
endif()

# The source finds valgrind's header by itself. This only makes it compile again when valgrind is
# installed after a first build, since a file that was missing is no dependency.
find_file(TICKLET_VALGRIND_HEADER valgrind/memcheck.h)
mark_as_advanced(TICKLET_VALGRIND_HEADER)
if(TICKLET_VALGRIND_HEADER)
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/port/sanitizer.c APPEND
               PROPERTY COMPILE_DEFINITIONS TK_VALGRIND_INSTALLED)
endif()
