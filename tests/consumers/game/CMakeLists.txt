cmake_minimum_required(VERSION 3.16)
project(game LANGUAGES C)

find_package(ticklet 0.1 REQUIRED)
add_executable(game main.c)
target_link_libraries(game PRIVATE ticklet::ticklet)
