# Sets freestanding_sources, hosted_sources and history_sources. The last are the hosted ones that
# also run on bare metal, if the host gives them memory. Other arguments go to file(GLOB).
macro(ticklet_list_layers root)
  file(GLOB freestanding_sources ${ARGN} ${root}/src/core/*.c ${root}/src/entity/*.c
       ${root}/src/stage/*.c ${root}/src/vm/*.c ${root}/src/save/*.c)
  file(GLOB hosted_sources ${ARGN} ${root}/src/compiler/*.c ${root}/src/record/*.c)
  set(history_sources ${root}/src/record/history.c ${root}/src/record/follow.c)
endmacro()
