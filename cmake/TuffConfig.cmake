# Gives Tuff::tuff, the command; Tuff::jit, the library that opens sources; Tuff::headers; and tuff_add_world.
include(${CMAKE_CURRENT_LIST_DIR}/TuffTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TuffAddWorld.cmake)
