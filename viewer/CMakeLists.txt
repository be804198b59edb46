pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
find_path(TUFF_SCRIPT_LIBRARIES leaflet/leaflet.min.js PATHS /usr/share/javascript REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tuff_viewer STATIC ${sources})
target_link_libraries(tuff_viewer PRIVATE tuff_tools PkgConfig::HTTPLIB)
# All its heavy work is done elsewhere.
target_compile_options(tuff_viewer PRIVATE $<$<CONFIG:Release>:-O1>)

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/web web/*.html web/*.css web/*.js web/*.svg)
tuff_embed(tuff_viewer pageFile ${CMAKE_CURRENT_SOURCE_DIR}/web ${pages})
tuff_embed(tuff_viewer scriptLibraryFile ${TUFF_SCRIPT_LIBRARIES} leaflet/leaflet.min.js leaflet/leaflet.css
  three/three.min.js three/examples/js/controls/OrbitControls.js three/examples/js/loaders/GLTFLoader.js)
