add_library(tuff_frontend STATIC
  builtin_vanilla.cpp declared_range.cpp diagnostic.cpp files.cpp function_reader.cpp game.cpp json.cpp json_parser.cpp
  linker.cpp lower.cpp lua_values.cpp noises.cpp pack_metadata.cpp resource_id.cpp resources.cpp review.cpp schema.cpp
  script.cpp workspace.cpp world.cpp)
target_link_libraries(tuff_frontend PUBLIC tuff_ir
  PRIVATE tuff_stdlib nlohmann_json::nlohmann_json PkgConfig::LUA PkgConfig::ZIP)
