add_library(tuff_engine STATIC engine.cpp world_engine.cpp)
target_link_libraries(tuff_engine PUBLIC tuff_frontend tuff_jit TBB::tbb)

add_library(tuff_library SHARED libtuff/open.cpp ../runtime/c_api.cpp)
add_library(Tuff::jit ALIAS tuff_library)
target_link_libraries(tuff_library PUBLIC tuff_headers PRIVATE tuff_engine)
# Worker threads outlive the worlds, so their code must stay.
target_link_options(tuff_library PRIVATE LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libtuff/exports.map)
set_target_properties(tuff_library PROPERTIES
  OUTPUT_NAME tuff EXPORT_NAME jit SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
