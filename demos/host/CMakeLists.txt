# What every platform shares. Demos include "host/host.h" and so on.
add_library(host_common STATIC canvas.c font.c)
target_include_directories(host_common PUBLIC ${PROJECT_SOURCE_DIR}/demos)
target_link_libraries(host_common PUBLIC ticklet::ticklet)
ticklet_strict(host_common)

# A demo links host_platform.
if(EMSCRIPTEN)
  add_subdirectory(web)
  return()
endif()

add_library(host_desktop STATIC desktop/controls.c desktop/options.c desktop/png.c desktop/window.c)
target_include_directories(host_desktop SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(host_desktop PUBLIC host_common PRIVATE SDL2::SDL2)
ticklet_strict(host_desktop)
add_library(host_platform ALIAS host_desktop)
