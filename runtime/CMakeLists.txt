add_library(tuff_runtime STATIC
  axis_cells.cpp band.cpp kernel_sampler.cpp machine.cpp noise.cpp random.cpp tile.cpp volume.cpp)
target_link_libraries(tuff_runtime PUBLIC tuff_options PRIVATE PkgConfig::MD)
