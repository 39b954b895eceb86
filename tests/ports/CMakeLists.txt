# The programs that every port runs. `make test-ports` builds this folder once for each; see run.
if(NOT TICKLET_PORT_TESTS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()
set(scenarios ${PROJECT_SOURCE_DIR}/tests/scenarios)
set(boards ${CMAKE_CURRENT_SOURCE_DIR}/boards)

add_library(port_harness OBJECT ${scenarios}/harness.c)
target_include_directories(port_harness PUBLIC ${scenarios})
target_link_libraries(port_harness PUBLIC ticklet::ticklet)
ticklet_strict(port_harness)

if(TICKLET_BOARD STREQUAL "megadrive")
  target_sources(port_harness PRIVATE ${boards}/megadrive.c)
  target_link_libraries(port_harness PUBLIC ticklet::megadrive)
elseif(bare_metal)
  if(CMAKE_C_FLAGS MATCHES arm7tdmi)
    set(gba ON)
    target_sources(port_harness PRIVATE ${boards}/arm.c ${boards}/gba.c)
    set(places rom_start=0x08000000,--defsym,ram_start=0x02000000)
  else()
    target_sources(port_harness PRIVATE ${boards}/arm.c ${boards}/cortex_m.c)
    set(places rom_start=0,--defsym,ram_start=0x20000000)
  endif()
  target_link_options(port_harness INTERFACE -nostdlib -Wl,--gc-sections,--defsym,${places}
                      -T${boards}/arm.ld)
  target_link_libraries(port_harness PUBLIC gcc)
else()
  target_sources(port_harness PRIVATE ${boards}/hosted.c)
endif()

set(folder ${PROJECT_BINARY_DIR}/bin/ports)
if(CMAKE_CONFIGURATION_TYPES) # or Visual Studio would add a folder for each configuration
  set(folder $<1:${folder}>)
endif()

function(port_program name)
  ticklet_program(port_${name} ${ARGN})
  set_target_properties(port_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY
                                                                    ${folder})
  if(TICKLET_BOARD STREQUAL "megadrive")
    ticklet_megadrive_rom(port_${name} ${folder}/${name}.gen)
  elseif(gba)
    add_custom_command(
      TARGET port_${name} POST_BUILD COMMAND ${CMAKE_OBJCOPY} -O binary $<TARGET_FILE:port_${name}>
                                             ${folder}/${name}.gba)
  elseif(EMSCRIPTEN)
    target_link_options(port_${name} PRIVATE -sEXIT_RUNTIME -sSINGLE_FILE)
  endif()
endfunction()

function(port_test name)
  port_program(${name} ${ARGN})
  target_link_libraries(port_${name} PRIVATE port_harness)
endfunction()

# This machine's own port writes the bytecode and the files that all ports read.
if(NOT CMAKE_CROSSCOMPILING AND NOT TICKLET_PORT_FILES)
  port_test(write_files files/write.c files/game.c ${scenarios}/script_host.c)
  target_include_directories(port_write_files PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  set(TICKLET_PORT_FILES ${folder}/files.c)
  add_custom_command(
    OUTPUT ${TICKLET_PORT_FILES} DEPENDS port_write_files ${scenarios}/script.tks
    COMMAND sh -c "said=`\"$@\"` || { echo \"$said\"; exit 1; }" quietly
            $<TARGET_FILE:port_write_files> script.tks ${TICKLET_PORT_FILES}
    WORKING_DIRECTORY ${scenarios} VERBATIM)
elseif(NOT TICKLET_PORT_FILES)
  message(FATAL_ERROR "Set TICKLET_PORT_FILES to bin/ports/files.c of a native build")
endif()
add_library(port_files STATIC ${TICKLET_PORT_FILES})
target_include_directories(port_files PRIVATE . ${scenarios})
target_link_libraries(port_files PRIVATE ticklet::ticklet)
ticklet_strict(port_files) # it has native code, which must draw no warning

file(GLOB scenario_sources CONFIGURE_DEPENDS ${scenarios}/*.c)
list(REMOVE_ITEM scenario_sources ${scenarios}/harness.c)
port_test(conformance ${scenario_sources})
target_link_libraries(port_conformance PRIVATE port_files)
port_test(failing failing.c)

port_test(read_files files/read.c files/game.c ${scenarios}/script_host.c)
target_link_libraries(port_read_files PRIVATE port_files)

# It needs every register to itself, and GNU's assembly to name them. Only the stand-in for MSVC has
# that.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "MSVC" OR CMAKE_CROSSCOMPILING)
  port_test(machine machine.c)
  target_include_directories(port_machine PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(MSVC)
    target_compile_options(port_machine PRIVATE /O2 /Oy)
  else()
    target_compile_options(port_machine PRIVATE -O2 -fomit-frame-pointer -fno-sanitize=all -fno-lto)
  endif()
endif()
if(EMSCRIPTEN)
  target_link_options(port_machine PRIVATE -sASSERTIONS=2 -sSTACK_OVERFLOW_CHECK=2)
endif()

# It calls private functions, and no bare board has a SIMD kernel.
if(NOT TICKLET_SHARED AND NOT bare_metal)
  port_test(kernels kernels.c)
  target_include_directories(port_kernels PRIVATE ${PROJECT_SOURCE_DIR}/src)
endif()

if(NOT bare_metal)
  port_test(tracing tracing.c)
endif()

if(WIN32)
  port_test(windows windows.c)
  if(TICKLET_SHARED) # Windows looks for a DLL beside the program
    set_target_properties(ticklet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
  endif()
  if(TARGET ticklet_cli)
    set_target_properties(ticklet_cli PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
  endif()
endif()

# Without Asyncify, as under JSPI, the first task must say what is wrong. The library is
# linked as a file, to leave its options behind.
if(EMSCRIPTEN)
  add_executable(port_no_asyncify no_asyncify.c)
  target_include_directories(port_no_asyncify PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(port_no_asyncify PRIVATE $<TARGET_FILE:ticklet> -sSINGLE_FILE)
  add_dependencies(port_no_asyncify ticklet)
  ticklet_strict(port_no_asyncify)
  set_target_properties(port_no_asyncify PROPERTIES OUTPUT_NAME no_asyncify RUNTIME_OUTPUT_DIRECTORY
                                                                            ${folder})
endif()

# The other Linux ports are linked statically.
if(WIN32 OR NOT CMAKE_CROSSCOMPILING)
  add_library(port_plugin MODULE plugin.c)
  target_link_libraries(port_plugin PRIVATE ticklet::ticklet)
  ticklet_strict(port_plugin)
  set_target_properties(port_plugin PROPERTIES PREFIX "" OUTPUT_NAME plugin LIBRARY_OUTPUT_DIRECTORY
                                                                            ${folder})
  port_test(reload reload.c)
  add_dependencies(port_reload port_plugin)
  target_compile_definitions(port_reload PRIVATE PLUGIN="$<TARGET_FILE:port_plugin>")
  target_link_libraries(port_reload PRIVATE ${CMAKE_DL_LIBS})
endif()

# `make test` runs these too, so that they meet every compiler flag and the sanitizers.
if(NOT TICKLET_PORT_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_custom_target(port_suite)
  set_target_properties(port_suite PROPERTIES EXCLUDE_FROM_ALL OFF)
  add_dependencies(port_suite port_conformance port_read_files port_machine port_kernels
                   port_reload)
  add_test(NAME port_conformance COMMAND bash -o pipefail -c "\"$0\" | diff -u \"$1\" -"
                                         $<TARGET_FILE:port_conformance> ${scenarios}/traces.txt)
  add_test(NAME port_read_files COMMAND port_read_files)
  add_test(NAME port_machine COMMAND port_machine)
  add_test(NAME port_kernels COMMAND port_kernels)
  add_test(NAME port_reload COMMAND port_reload)
endif()

# ticklet.hpp, optimized. The stand-ins for MSVC have no C++ library to build it with.
if(TICKLET_PORT_TESTS AND (MINGW OR NOT CMAKE_CROSSCOMPILING) AND NOT TICKLET_SHARED)
  enable_language(CXX)
  port_program(cpp ${PROJECT_SOURCE_DIR}/tests/cpp/main.cpp)
  set_target_properties(port_cpp PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
endif()

set(overflows canary)
if(has_mmu)
  list(APPEND overflows guard leap)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    list(APPEND overflows signal)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
      list(APPEND overflows tagged)
    endif()
  endif()
elseif(EMSCRIPTEN)
  list(APPEND overflows calls)
endif()
foreach(way IN LISTS overflows)
  port_test(overflow_${way} overflow.c)
  target_compile_definitions(port_overflow_${way} PRIVATE OVERFLOW_${way})
endforeach()

if(TICKLET_BOARD STREQUAL "megadrive")
  port_test(odd_address odd_address.c)

  # The two files in a game, built as SGDK does it: with its types, and no standard header.
  set(two_files ${CMAKE_CURRENT_BINARY_DIR}/ticklet)
  add_custom_command(
    OUTPUT ${two_files}/ticklet.c ${two_files}/ticklet.h
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${two_files} -P ${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake
    DEPENDS ticklet ${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake VERBATIM)
  port_test(sgdk_types ${scenario_sources} ${two_files}/ticklet.c)
  target_link_libraries(port_sgdk_types PRIVATE port_files)
  target_compile_definitions(port_sgdk_types PRIVATE SGDK_GCC)
  target_compile_options(port_sgdk_types PRIVATE -nostdinc -O3 -fno-web -fno-gcse -Wno-conversion)
  # The board brings the library too. Its assembly is linked before -flto shows the two files' own.
  target_link_options(port_sgdk_types PRIVATE -Wno-lto-type-mismatch
                      LINKER:--allow-multiple-definition)
  target_include_directories(port_sgdk_types PRIVATE sgdk)

  port_program(budget_probe budget_probe.c)
  target_include_directories(port_budget_probe PRIVATE ${scenarios})
  target_link_libraries(port_budget_probe PRIVATE port_files)
  port_program(budget_rom budget_rom.c)
  port_program(budget_rom_plain budget_rom.c)
  target_link_options(port_budget_rom_plain PRIVATE -fno-lto)

  # The same ROM with every call into the library left dangling, to be subtracted.
  port_program(budget_rom_alone budget_rom.c)
  set(calls world_create step now clock timer_start timer_cancel private_spawn wait dismiss kill
            private_next_slowly private_next_alerted)
  list(TRANSFORM calls REPLACE "(.+)" "LINKER:--defsym,tk_\\1=0")
  target_link_options(port_budget_rom_alone PRIVATE -fno-lto ${calls})
endif()
