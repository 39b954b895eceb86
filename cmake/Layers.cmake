# Sets freestanding_sources, hosted_sources and history_sources. The last are the hosted ones that
# also run on bare metal, if the host gives them memory. Other arguments go to file(GLOB_RECURSE).
macro(ticklet_list_layers root)
  file(GLOB_RECURSE freestanding_sources ${ARGN} ${root}/src/core/*.c ${root}/src/entity/*.c
       ${root}/src/bullet/*.c ${root}/src/stage/*.c ${root}/src/vm/*.c ${root}/src/patch/*.c
       ${root}/src/save/*.c)
  file(GLOB_RECURSE hosted_sources ${ARGN} ${root}/src/compiler/*.c ${root}/src/io/*.c
       ${root}/src/replay/*.c ${root}/src/match/*.c ${root}/src/trace/*.c)
  set(history_sources ${root}/src/replay/history.c ${root}/src/replay/step_observer.c)
endmacro()
