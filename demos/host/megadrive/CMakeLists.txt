add_library(host_megadrive STATIC pad.c psg.c vdp.c)
target_include_directories(host_megadrive PUBLIC ${PROJECT_SOURCE_DIR}/demos)
target_link_libraries(host_megadrive PUBLIC ticklet::megadrive)
ticklet_strict(host_megadrive)
