add_library(tuff_frontend STATIC
  builtin_vanilla.cpp canonical.cpp declared_range.cpp diagnostic.cpp export_pack.cpp export_script.cpp files.cpp
  function_reader.cpp function_writer.cpp game.cpp json.cpp json_parser.cpp json_writer.cpp linker.cpp lower.cpp
  lua_sandbox.cpp lua_state.cpp lua_values.cpp moved_samples.cpp noises.cpp pack_metadata.cpp resource_id.cpp
  resources.cpp review.cpp schema.cpp script.cpp workspace.cpp world.cpp)
# GCC 12 warns falsely of overlap when a literal is added to a string.
target_compile_options(tuff_frontend PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
target_link_libraries(tuff_frontend PUBLIC tuff_ir PkgConfig::LUA
  PRIVATE tuff_stdlib nlohmann_json::nlohmann_json PkgConfig::ZIP)
