find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(tuff_tests
  support/fixtures.cpp support/random_graph.cpp
  bounds_test.cpp cache_test.cpp command_test.cpp export_test.cpp game_values_test.cpp json_test.cpp language_test.cpp
  lua_test.cpp packs_test.cpp passes_test.cpp property_test.cpp pruning_test.cpp scripting_test.cpp yardstick_test.cpp)
target_link_libraries(tuff_tests PRIVATE
  tuff_tools GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json PkgConfig::ZIP PNG::PNG)
target_compile_definitions(tuff_tests PRIVATE
  TUFF_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TUFF_PROGRAM="$<TARGET_FILE:tuff>")
target_compile_options(tuff_tests PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(tuff_tests tuff)
gtest_discover_tests(tuff_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
