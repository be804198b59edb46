find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(tuff_tests ${sources})
target_link_libraries(tuff_tests PRIVATE
  tuff_tools tuff_library GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json PkgConfig::MD PkgConfig::ZIP PNG::PNG)
target_compile_definitions(tuff_tests PRIVATE
  TUFF_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TUFF_BUILD_DIR="${PROJECT_BINARY_DIR}" TUFF_PROGRAM="$<TARGET_FILE:tuff>")
target_compile_options(tuff_tests PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(tuff_tests tuff)
gtest_discover_tests(tuff_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

add_library(simulated_gpu SHARED gpu/driver.cpp gpu/instructions.cpp gpu/ptx.cpp)
target_link_libraries(simulated_gpu PRIVATE fmt::fmt PkgConfig::RE2)
target_include_directories(simulated_gpu PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_features(simulated_gpu PRIVATE cxx_std_20)
target_compile_options(simulated_gpu PRIVATE -O1 -Wall -Wextra)
set_target_properties(simulated_gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY gpu)
target_compile_definitions(tuff_tests PRIVATE SIMULATED_GPU="$<TARGET_SONAME_FILE:simulated_gpu>")
add_dependencies(tuff_tests simulated_gpu)
target_compile_definitions(tuff_tests PRIVATE HAS_MPI=$<TARGET_EXISTS:tuff_mpi>)

# The viewer in a browser, and files in other people's readers. `scripts/test` installs what these need.
file(GLOB scripts CONFIGURE_DEPENDS node/*.test.js)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME Node.${name} COMMAND node ${script})
  set_tests_properties(Node.${name} PROPERTIES ENVIRONMENT TUFF=$<TARGET_FILE:tuff> TIMEOUT 300)
endforeach()

add_executable(loader_fuzzer EXCLUDE_FROM_ALL fuzz/loader_fuzzer.cpp)
target_link_libraries(loader_fuzzer PRIVATE tuff_frontend)
target_link_options(loader_fuzzer PRIVATE -fsanitize=fuzzer)
