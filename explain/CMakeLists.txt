file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tuff_explain STATIC ${sources})
target_link_libraries(tuff_explain PUBLIC tuff_engine nlohmann_json::nlohmann_json PRIVATE PkgConfig::RE2)
# It waits for the kernels, and is mostly text.
target_compile_options(tuff_explain PRIVATE $<$<CONFIG:Release>:-O1>)
