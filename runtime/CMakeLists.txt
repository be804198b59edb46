file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tuff_runtime STATIC ${sources})
target_link_libraries(tuff_runtime PUBLIC tuff_options tuff_headers PRIVATE cereal::cereal ${CMAKE_DL_LIBS})
# Its objects go into every compiled world, however the project around Tuff is built.
target_compile_options(tuff_runtime PRIVATE $<$<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>:-O3>)
