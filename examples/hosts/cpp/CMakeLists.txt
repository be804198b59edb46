cmake_minimum_required(VERSION 3.25)
project(ChunkInCpp LANGUAGES CXX)

find_package(Tuff REQUIRED)

add_executable(chunk chunk.cpp)
target_compile_features(chunk PRIVATE cxx_std_20)
target_link_libraries(chunk PRIVATE Tuff::jit)
