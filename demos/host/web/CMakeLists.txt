# Each demo becomes one script, with its WebAssembly inside, so the page works from a file.
add_library(host_web OBJECT main.c png.c storage.c window.c ../desktop/options.c)
target_link_libraries(host_web PUBLIC host_common)
ticklet_strict(host_web)
target_compile_options(host_web INTERFACE -include${CMAKE_CURRENT_SOURCE_DIR}/main.h)
target_link_options(
  host_web INTERFACE -sSINGLE_FILE -sMODULARIZE -sEXPORT_NAME=runDemo -sENVIRONMENT=web
  -sEXIT_RUNTIME -sASYNCIFY_STACK_SIZE=65536 -sTOTAL_STACK=2097152)
add_library(host_platform ALIAS host_web)
