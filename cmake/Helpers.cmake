# Gives one of the project's own targets its language level and warnings.
function(ticklet_strict target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    # Left out: anonymous unions, flexible arrays, constant conditions, and -x of an unsigned x.
    target_compile_options(
      ${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:/W4;/wd4201;/wd4200;/wd4127;/wd4146;/utf-8>"
                        $<$<AND:$<COMPILE_LANGUAGE:C,CXX>,$<BOOL:${TICKLET_WERROR}>>:/WX>)
    return()
  endif()
  # To clang-cl, -Wall means every warning that there is.
  target_compile_options(
    ${target}
    PRIVATE $<IF:$<BOOL:${MSVC}>,/W4,-Wall> -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual
            -Wundef -Wformat=2 $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes
            -Wvla> $<$<BOOL:${TICKLET_WERROR}>:-Werror>)
  if(CMAKE_C_SIMULATE_ID STREQUAL "MSVC") # every enum is signed there
    target_compile_options(${target} PRIVATE -Wno-sign-conversion)
  endif()
endfunction()

function(ticklet_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ticklet::ticklet)
  ticklet_strict(${name})
endfunction()

# Sets `result` from an ON, OFF or AUTO option. The arguments after `needs` name the variables that
# say whether its dependencies were found.
function(ticklet_choose_part result option needs)
  set(${result} OFF PARENT_SCOPE)
  if(NOT ${option})
    return()
  endif()
  foreach(found IN LISTS ARGN)
    if(${found})
      continue()
    elseif(${option} STREQUAL "AUTO")
      message(STATUS "Skipping ${option}: it needs ${needs}")
      return()
    endif()
    message(FATAL_ERROR "${option} needs ${needs}")
  endforeach()
  set(${result} ON PARENT_SCOPE)
endfunction()

# Like file(GLOB), but no match is an error, so that moved files cannot drop their tests unseen.
function(ticklet_glob result)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  if(NOT files)
    message(FATAL_ERROR "No file matches ${ARGN}")
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

function(ticklet_add_each_subdirectory parent)
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(script IN LISTS scripts)
    get_filename_component(folder ${script} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()
