cmake_minimum_required(VERSION 3.25)
project(ChunkInC LANGUAGES C)

set(WORLD SOURCES ../../desert.lua CACHE STRING "The arguments of tuff_add_world")

find_package(Tuff REQUIRED)
tuff_add_world(world ${WORLD})

add_executable(chunk chunk.c)
target_link_libraries(chunk PRIVATE world)
