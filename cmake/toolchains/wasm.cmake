# WebAssembly, with Emscripten. This finds its own toolchain file, as emcmake would.
find_program(EMCC emcc)
if(NOT EMCC)
  message(FATAL_ERROR "emcc was not found; install Emscripten")
endif()
get_filename_component(emscripten ${EMCC} REALPATH)
get_filename_component(emscripten ${emscripten} DIRECTORY)
find_file(EMSCRIPTEN_TOOLCHAIN cmake/Modules/Platform/Emscripten.cmake
          HINTS ${emscripten} ${emscripten}/../share/emscripten NO_CMAKE_FIND_ROOT_PATH)
include(${EMSCRIPTEN_TOOLCHAIN})

# Debian's emcc needs modules that only Debian's own Node.js finds unaided. CMake 3.21 on.
if(IS_DIRECTORY /usr/share/nodejs/acorn)
  set(CMAKE_C_LINKER_LAUNCHER ${CMAKE_COMMAND} -E env NODE_PATH=/usr/share/nodejs)
endif()
