# Usage: cmake -DOUTPUT=FOLDER -P cmake/Amalgamate.cmake
# Writes the whole library as ticklet.h and ticklet.c, and its C++ header as ticklet.hpp.
# MSVC alone also needs ticklet_msvc.asm.
cmake_minimum_required(VERSION 3.16)
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
include(${root}/cmake/Layers.cmake)
if(NOT OUTPUT)
  message(FATAL_ERROR "Name the folder to write to: -DOUTPUT=FOLDER")
endif()

# Sets `result` to the file's text, with each of the project's headers in place of its first
# #include. Text stays quoted throughout, or CMake would take its semicolons for a list's.
function(expand result file)
  get_filename_component(file "${file}" ABSOLUTE)
  get_property(seen GLOBAL PROPERTY "seen ${file}")
  set(${result} "" PARENT_SCOPE)
  if(seen AND NOT file MATCHES "\\.inc$") # those are templates
    return()
  endif()
  set_property(GLOBAL PROPERTY "seen ${file}" ON)

  get_filename_component(folder "${file}" DIRECTORY)
  file(RELATIVE_PATH name "${root}" "${file}")
  file(READ "${file}" rest)
  set(rest "\n/* ${name} */\n${rest}")
  set(done "")
  while(rest MATCHES "\n#include (\"([^\"]+)\"|<(ticklet/[^>]+)>)[^\n]*")
    set(line "${CMAKE_MATCH_0}")
    set(wanted "${CMAKE_MATCH_2}${CMAKE_MATCH_3}")
    foreach(place "${folder}" "${root}/src" "${root}/include")
      set(header "${place}/${wanted}")
      if(EXISTS "${header}")
        break()
      endif()
    endforeach()
    expand(inner "${header}")

    string(FIND "${rest}" "${line}" start)
    string(LENGTH "${line}" size)
    math(EXPR end "${start} + ${size}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    string(APPEND done "${before}${inner}")
  endwhile()
  set(${result} "${done}${rest}" PARENT_SCOPE)
endfunction()

# A source's own macros end with it. Those that pick the C library's features go to the top.
function(append_sources)
  foreach(source IN LISTS ARGN)
    expand(text "${source}")
    if(text STREQUAL "")
      continue()
    endif()
    string(REGEX REPLACE "\n#define _(DEFAULT|DARWIN_C)_SOURCE" "" text "${text}")
    file(READ "${source}" own)
    string(REGEX MATCHALL "\n#define [A-Za-z][A-Za-z0-9_]*" macros "\n${own}")
    list(REMOVE_DUPLICATES macros)
    list(TRANSFORM macros REPLACE "\n#define (.*)" "#undef \\1\n")
    string(APPEND code "${text}" ${macros})
  endforeach()
  set(code "${code}" PARENT_SCOPE)
endfunction()

file(READ ${root}/LICENSE licence)
set(notice
    "/* Ticklet in two files. They are generated, so make changes in its own sources.

${licence}*/\n")

expand(header ${root}/include/ticklet/ticklet.h)
expand(native_header ${root}/include/ticklet/private/native.h)

expand(cpp_header ${root}/include/ticklet/ticklet.hpp)

set(code
    [[
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#ifndef _DARWIN_C_SOURCE
#define _DARWIN_C_SOURCE
#endif
#ifndef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS
#endif
#ifndef TK_BUILDING
#define TK_BUILDING
#endif
#include "ticklet.h"

/* The private headers' inline functions are now in this file, and no target calls them all. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunused-function"
#endif
]])
ticklet_list_layers(${root})
append_sources(${freestanding_sources} ${history_sources})
string(APPEND code "\n#if !TK_BARE_METAL\n")
append_sources(${hosted_sources})
string(APPEND code "#endif\n")

# Last, since the system's headers take many plain names.
file(GLOB port_sources ${root}/src/port/*.c)
append_sources(${port_sources})

file(WRITE ${OUTPUT}/ticklet.h "${notice}${header}${native_header}")
file(WRITE ${OUTPUT}/ticklet.hpp "${notice}#include \"ticklet.h\"\n${cpp_header}")
file(WRITE ${OUTPUT}/ticklet.c "${notice}${code}")
configure_file(${root}/src/port/msvc_switch.asm ${OUTPUT}/ticklet_msvc.asm COPYONLY)
