# Usage: cmake -DOUTPUT=FILE -P cmake/FieldMarks.cmake
# Fails if a field of a world's rewinding state does not say whether it is hashed and saved. Else it
# lists the fields in OUTPUT, for tests/record/field_marks.c. src/core/base/field_marks.h has the
# marks.
#
# It reads the source text, because C cannot see a new member of a union, nor a field that this
# target's #if leaves out. A struct is part of the state, and all its fields need marks, if:
#   - any of its fields has a mark,
#   - it holds a tk_link, however deeply, since a link can only lie in a world, or
#   - it is the type of a field that is hashed or saved.
cmake_minimum_required(VERSION 3.16)
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)

# Public headers carry no marks, so the public structs that lie in a world have theirs here.
set(marks_of_tk_box HASHED_SAVED x y width height)
set(marks_of_tk_bullet_filter HASHED_SAVED type kinds center radius)
set(marks_of_tk_bullet_motion HASHED_SAVED acceleration gravity speed_limit turn delay lifetime)
set(marks_of_tk_duration HASHED_SAVED num den)
set(marks_of_tk_effect SAVED at kind value)
set(marks_of_tk_entity HASHED_SAVED slot SAVED generation)
set(marks_of_tk_hit HASHED_SAVED other count damage point normal SAVED kind tag)
set(marks_of_tk_private_run_slot DERIVED sp task self_hint canary_hint)
set(marks_of_tk_private_array HASHED_SAVED object items)
set(marks_of_tk_private_object HASHED_SAVED length DERIVED ref_count type)
set(marks_of_tk_scene_def SAVED name exit pause resume HASHED_SAVED data TRANSIENT enter main)
set(marks_of_tk_task SAVED slot generation)
set(marks_of_tk_group SAVED slot generation)
set(marks_of_tk_task_def SAVED fn name args pointer parent priority stack_size time_limit group
                         persistent mailbox_size DERIVED args_size joinable private_stackless)
set(marks_of_tk_vec HASHED_SAVED x y)

set(any_mark "HASHED_SAVED|HASHED|SAVED|DERIVED|TRANSIENT|HOST")
set(identifier "[A-Za-z_][A-Za-z0-9_]*")

function(fail struct problem)
  message(SEND_ERROR " ${file_of_${struct}}: ${struct}: ${problem}")
  set_property(GLOBAL PROPERTY failed ON)
endfunction()

# For each struct NAME in the file: adds it to `structs`, and sets file_of_NAME and body_of_NAME. A
# body is a list of declarations, preprocessor lines, and the braces of inner unions and structs.
function(read_structs file)
  file(READ ${root}/${file} text)
  string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/|//[^\n]*" "" text "${text}")
  string(REPLACE ";" "@" text "${text}") # or CMake would split the text there
  set(definition "\n(typedef )?(struct|union) (${identifier}) {((\n[ #][^\n]*|\n)*)\n}")
  string(REGEX MATCHALL "${definition}" definitions "${text}")
  foreach(found IN LISTS definitions)
    string(REGEX MATCH "${definition}" found "${found}")
    set(struct ${CMAKE_MATCH_3})
    string(REGEX REPLACE "(\n#[^\n]*|{)" "\\1@" body "${CMAKE_MATCH_4}")
    string(REGEX REPLACE "[ \r\n]+" " " body "${body}")
    string(REGEX REPLACE " ?@ ?" ";" body "@${body}@")
    list(REMOVE_ITEM body "")
    list(APPEND structs ${struct})
    set(file_of_${struct} ${file} PARENT_SCOPE)
    set(body_of_${struct} "${body}" PARENT_SCOPE)
  endforeach()
  set(structs ${structs} PARENT_SCOPE)

  string(REGEX REPLACE "${definition}|\n#define [^\n]*" "" rest "${text}")
  if(rest MATCHES "[ \n]TK_(${any_mark}) [^@]*")
    set(file_of_layout ${file})
    fail(layout "`${CMAKE_MATCH_0}` is not in a named struct as clang-format lays it out.")
  endif()
endfunction()

# Rewrites a public struct's body with one field to a declaration, and the marks from the table.
function(mark_public_struct struct)
  foreach(word IN LISTS marks_of_${struct})
    if(word MATCHES "^(${any_mark})$")
      set(mark TK_${word})
    else()
      set(mark_of_${word} "${mark} ")
    endif()
  endforeach()
  foreach(declaration IN LISTS body_of_${struct})
    if(NOT declaration MATCHES "^([^,]*[ *])(${identifier}(, ${identifier})*)$")
      list(APPEND body "${declaration}")
      continue()
    endif()
    set(type "${CMAKE_MATCH_1}")
    string(REPLACE ", " ";" fields "${CMAKE_MATCH_2}")
    foreach(field IN LISTS fields)
      list(APPEND body "${mark_of_${field}}${type}${field}")
    endforeach()
  endforeach()
  set(body_of_${struct} "${body}" PARENT_SCOPE)
endfunction()

function(fail_unmarked struct declaration)
  set(remedy "Begin it with")
  if(file_of_${struct} MATCHES "^include/")
    set(remedy "List it in marks_of_${struct} in cmake/FieldMarks.cmake, as one of")
  endif()
  fail(${struct} "`${declaration}` does not say whether it is hashed and saved.
 ${remedy} TK_HASHED_SAVED, TK_HASHED, TK_SAVED, TK_DERIVED, TK_TRANSIENT or TK_HOST.
 Then add it to the state visitor and to src/save/, as its mark says.
 See src/core/base/field_marks.h.")
endfunction()

# Sets `rows` to the struct's lines of the output, and adds the structs that it covers to `pending`.
function(check_struct struct)
  set(rows "")
  set(depth 0)
  foreach(declaration IN LISTS body_of_${struct})
    string(REGEX REPLACE "_Alignas\\([^)]*\\) |\\([^*][^)]*\\)$" "" bare "${declaration}")
    if(declaration MATCHES "^#")
      string(APPEND rows "${declaration}\n")
    elseif(declaration MATCHES "^(struct|union) {$")
      math(EXPR depth "${depth} + 1")
    elseif(declaration MATCHES "^}( ${identifier})?$")
      math(EXPR depth "${depth} - 1")
    elseif(NOT declaration MATCHES "^TK_(${any_mark}) ")
      fail_unmarked(${struct} "${declaration}")
    elseif(bare MATCHES ",")
      fail(${struct} "`${declaration}` has several fields.
 Declare each by itself, with a mark that says whether it is hashed and saved.")
    elseif(bare MATCHES
           "^TK_([A-Z_]+) (struct |const )?(${identifier}) (${identifier})(\\[(.*)\\])?$")
      set(mark ${CMAKE_MATCH_1})
      set(type ${CMAKE_MATCH_3})
      set(field ${CMAKE_MATCH_4})
      set(count "${CMAKE_MATCH_6}")
      if(count STREQUAL "")
        set(count 1)
      endif()
      if(type IN_LIST structs AND mark MATCHES "HASHED|SAVED")
        list(APPEND pending ${type})
      endif()
      string(APPEND rows "FIELD(${struct}, ${field}, ${type}, ${count}, ${mark}, ${depth})\n")
    elseif(bare MATCHES "\\*")
      string(APPEND rows "POINTER(${struct})\n")
    else()
      fail(${struct}
           "cannot read `${declaration}`. Write it as MARK TYPE NAME, with one word each.")
    endif()
  endforeach()
  set(rows "${rows}" PARENT_SCOPE)
  set(pending ${pending} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE ${root}
     ${root}/include/*.h ${root}/src/core/*.[ch] ${root}/src/entity/*.[ch] ${root}/src/stage/*.[ch]
     ${root}/src/bullet/*.[ch] ${root}/src/vm/*.[ch])
foreach(file IN LISTS files)
  read_structs(${file})
endforeach()

set(linked tk_link)
set(known "")
while(NOT linked STREQUAL known)
  set(known "${linked}")
  list(JOIN linked "|" any_linked)
  foreach(struct IN LISTS structs)
    if(NOT struct IN_LIST linked AND body_of_${struct} MATCHES "(^|[; ])(${any_linked}) [a-z]")
      list(APPEND linked ${struct})
    endif()
  endforeach()
endwhile()

set(pending ${linked})
foreach(struct IN LISTS structs)
  if(DEFINED marks_of_${struct})
    mark_public_struct(${struct})
  endif()
  if(body_of_${struct} MATCHES "(^|;)TK_(${any_mark}) ")
    list(APPEND pending ${struct})
  endif()
endforeach()

set(checked "")
set(table "/* Generated by cmake/FieldMarks.cmake. */\n")
while(pending)
  list(POP_FRONT pending struct)
  if(NOT struct IN_LIST checked)
    list(APPEND checked ${struct})
    check_struct(${struct})
    if(file_of_${struct} MATCHES "\\.h$") # the test cannot see a struct in a .c file
      string(APPEND table "${rows}")
    endif()
  endif()
endwhile()

get_property(failed GLOBAL PROPERTY failed)
if(OUTPUT AND NOT failed)
  file(WRITE ${OUTPUT} "${table}")
endif()
