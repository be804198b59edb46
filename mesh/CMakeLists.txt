find_package(meshoptimizer REQUIRED)
find_package(TinyGLTF REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tuff_mesh STATIC ${sources})
target_link_libraries(tuff_mesh PUBLIC tuff_runtime
  PRIVATE fmt::fmt TBB::tbb meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF)
