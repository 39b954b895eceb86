# ticklet_add_script(), which docs/script-embedding.md describes. It is installed with the package.

# Sets `result` to the ticklet command. A build for another machine names one that runs on this one.
function(ticklet_private_find_command result)
  if(TICKLET_COMMAND)
    set(${result} ${TICKLET_COMMAND} PARENT_SCOPE)
  elseif(TARGET ticklet_cli AND NOT CMAKE_CROSSCOMPILING)
    set(${result} ticklet_cli PARENT_SCOPE)
  else()
    find_program(TICKLET_FOUND_COMMAND ticklet HINTS ${ticklet_DIR}/../../../bin
                                                     ${ticklet_DIR}/../../../../bin)
    if(NOT TICKLET_FOUND_COMMAND)
      message(FATAL_ERROR "ticklet_add_script needs the ticklet command: set TICKLET_CLI to ON "
                          "before Ticklet is added, or TICKLET_COMMAND to the command's path")
    endif()
    set(${result} ${TICKLET_FOUND_COMMAND} PARENT_SCOPE)
  endif()
endfunction()

# Builds a program that writes `file` from the modules, and touches `stamp` when it has run. The
# file is not the rule's output, so a clean leaves it for the editor and for cross builds.
function(ticklet_private_declare program file stamp modules libraries)
  list(JOIN modules ", " names)
  list(JOIN modules ", &" addresses)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${program}.c)
  file(
    GENERATE
    OUTPUT ${source}
    CONTENT
      "#include <ticklet/ticklet.h>
extern const tk_module ${names};
int main(int argc, char **argv) {
    const tk_module *const modules[] = {&${addresses}};
    return argc != 2 || !tk_declarations_write(argv[1], modules, sizeof modules / sizeof *modules);
}
")
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE ${libraries} ticklet::ticklet)
  set(script_if_any)
  if(EXISTS ${file})
    set(script_if_any ${file})
  endif()
  add_custom_command(
    OUTPUT ${stamp} COMMAND ${program} ${file} COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${program} ${script_if_any} COMMENT "Declaring the bindings in ${file}" VERBATIM)
endfunction()

# Compiles `script` into a C array among the target's sources, again whenever a script in its
# folder or under it changes. NATIVE also translates it to C.
function(ticklet_add_script target script)
  cmake_parse_arguments(PARSE_ARGV 2 arg "NATIVE" "NAME;DECLARATIONS" "MODULES;LIBRARIES;DEPENDS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ticklet_add_script does not know ${arg_UNPARSED_ARGUMENTS}")
  elseif(arg_DECLARATIONS AND NOT (arg_MODULES AND arg_LIBRARIES))
    message(FATAL_ERROR "ticklet_add_script needs MODULES and LIBRARIES with DECLARATIONS")
  endif()
  ticklet_private_find_command(command)
  get_filename_component(script ${script} ABSOLUTE)
  get_filename_component(folder ${script} DIRECTORY)
  get_filename_component(file ${script} NAME)
  if(NOT arg_NAME)
    get_filename_component(stem ${script} NAME_WLE)
    string(MAKE_C_IDENTIFIER script_${stem} arg_NAME)
  endif()
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${folder}/*.tks)
  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/${target}_${arg_NAME})
  if(arg_DECLARATIONS AND NOT CMAKE_CROSSCOMPILING)
    get_filename_component(declarations ${arg_DECLARATIONS} ABSOLUTE)
    ticklet_private_declare(${target}_${arg_NAME}_declare ${declarations} ${prefix}.stamp
                            "${arg_MODULES}" "${arg_LIBRARIES}")
    list(APPEND inputs ${prefix}.stamp)
  endif()
  set(native)
  if(arg_NATIVE)
    set(native --native)
  endif()
  add_custom_command(
    OUTPUT ${prefix}.c COMMAND ${command} build ${file} -o ${prefix}.c --name ${arg_NAME} ${native}
    WORKING_DIRECTORY ${folder} DEPENDS ${command} ${inputs} ${arg_DEPENDS} VERBATIM)
  target_sources(${target} PRIVATE ${prefix}.c)
endfunction()
