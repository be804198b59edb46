# A project that builds Tuff as a part of itself.
cmake_minimum_required(VERSION 3.25)
project(Fetching LANGUAGES C)

include(FetchContent)
FetchContent_Declare(Tuff GIT_REPOSITORY ${TUFF_URL} GIT_TAG origin/HEAD)
FetchContent_MakeAvailable(Tuff)

tuff_add_world(world SOURCES ${tuff_SOURCE_DIR}/examples/desert.lua)
add_executable(chunk ${tuff_SOURCE_DIR}/examples/hosts/c/chunk.c)
target_link_libraries(chunk PRIVATE world)
