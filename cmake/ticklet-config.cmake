# What find_package(ticklet) reads.
include(${CMAKE_CURRENT_LIST_DIR}/ticklet-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddScript.cmake)
