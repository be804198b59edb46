add_library(tuff_tools STATIC
  bench_command.cpp chunk_command.cpp coordinates.cpp engine.cpp eval_command.cpp ir_command.cpp output_file.cpp
  png_writer.cpp progress.cpp relief.cpp render_command.cpp seed.cpp session.cpp)
target_link_libraries(tuff_tools PUBLIC tuff_frontend tuff_jit TBB::tbb PRIVATE PNG::PNG)
tuff_embed(tuff_tools exampleFile ${PROJECT_SOURCE_DIR}/examples desert.lua)

add_executable(tuff main.cpp)
target_link_libraries(tuff PRIVATE tuff_tools CLI11::CLI11)
set_target_properties(tuff PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
