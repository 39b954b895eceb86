cmake_minimum_required(VERSION 3.16)
project(game LANGUAGES C)

# Ticklet is built from its source if you name the folder. Otherwise it must be installed.
set(TICKLET_SOURCE "" CACHE PATH "The folder of Ticklet's source")
if(TICKLET_SOURCE)
  add_subdirectory(${TICKLET_SOURCE} ticklet)
else()
  find_package(ticklet REQUIRED)
endif()
find_package(SDL3 CONFIG REQUIRED)

add_executable(game main.c game.c)
target_link_libraries(game PRIVATE ticklet::ticklet SDL3::SDL3)

# The script is read where you edit it, so that saving it reloads it.
target_compile_definitions(game PRIVATE SCRIPT_PATH="${PROJECT_SOURCE_DIR}/game.tks")
if(MSVC)
  target_compile_options(game PRIVATE /utf-8) # for that path
endif()
