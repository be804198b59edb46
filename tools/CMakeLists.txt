file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(tuff_tools STATIC ${sources})
target_link_libraries(tuff_tools PUBLIC tuff_engine tuff_explain tuff_mesh
  PRIVATE tuff_aot PNG::PNG ZLIB::ZLIB PkgConfig::EDIT PkgConfig::MD PkgConfig::ZIP ${CMAKE_DL_LIBS})
tuff_embed(tuff_tools projectFile ${PROJECT_SOURCE_DIR} examples/desert.lua include/tuff/tuff.h)

add_executable(tuff main.cpp)
add_executable(Tuff::tuff ALIAS tuff)
target_link_libraries(tuff PRIVATE tuff_tools tuff_viewer CLI11::CLI11)
set_target_properties(tuff PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
