file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(tuff_tools STATIC ${sources})
target_link_libraries(tuff_tools PUBLIC tuff_engine tuff_explain tuff_mesh
  PRIVATE tuff_aot PNG::PNG ZLIB::ZLIB PkgConfig::EDIT PkgConfig::MD PkgConfig::RE2 PkgConfig::ZIP ${CMAKE_DL_LIBS})
tuff_embed(tuff_tools projectFile ${PROJECT_SOURCE_DIR} examples/desert.lua include/tuff/tuff.h)

# Only a command that was started by mpirun loads this, so the rest need no MPI.
file(RELATIVE_PATH parts_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/tuff)
target_compile_definitions(tuff_tools PRIVATE TUFF_PARTS_FOLDER="${parts_from_bin}")
if(TUFF_MPI)
  pkg_check_modules(OPEN_MPI IMPORTED_TARGET ompi-c)
endif()
if(TUFF_MPI AND OPEN_MPI_FOUND)
  add_library(tuff_mpi MODULE mpi/network.cpp)
  target_compile_definitions(tuff_mpi PRIVATE OMPI_SKIP_MPICXX)
  target_link_libraries(tuff_mpi PRIVATE tuff_options PkgConfig::OPEN_MPI)
  set_target_properties(tuff_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(tuff_tools tuff_mpi)
endif()

add_executable(tuff main.cpp)
add_executable(Tuff::tuff ALIAS tuff)
target_link_libraries(tuff PRIVATE tuff_tools tuff_viewer CLI11::CLI11)
# It only reads the command line.
target_compile_options(tuff PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(tuff PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
