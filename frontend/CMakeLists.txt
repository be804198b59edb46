file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tuff_frontend STATIC ${sources})
# GCC 12 warns falsely of overlap when a literal is added to a string.
target_compile_options(tuff_frontend PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<CONFIG:Release>:-O1>)
target_link_libraries(tuff_frontend PUBLIC tuff_ir PkgConfig::LUA
  PRIVATE tuff_stdlib nlohmann_json::nlohmann_json PkgConfig::RE2 PkgConfig::ZIP PNG::PNG ZLIB::ZLIB)
