add_library(tuff_aot STATIC linker.cpp platform.cpp world_object.cpp)
target_include_directories(tuff_aot SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(tuff_aot PUBLIC tuff_jit PRIVATE lldELF lldCommon LLVM)
target_compile_options(tuff_aot PRIVATE $<$<CONFIG:Release>:-O1>)

# Tuff carries the runtime as an object for each platform, so that its users need no compiler.
file(GLOB runtime_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/*.cpp)
list(TRANSFORM runtime_sources REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" whole_runtime ${runtime_sources})
file(CONFIGURE OUTPUT whole_runtime.cc CONTENT "${whole_runtime}")
find_path(CEREAL_HEADERS cereal/cereal.hpp REQUIRED)

set(parts "")
foreach(processor x86_64 aarch64)
  set(triple ${processor}-linux-gnu)
  if(processor STREQUAL CMAKE_SYSTEM_PROCESSOR)
    set(compiler ${CMAKE_CXX_COMPILER})
    add_custom_command(OUTPUT ${triple}/runtime.o
      COMMAND ${compiler} -r -nostdlib $<TARGET_OBJECTS:tuff_runtime> -lgcc -o ${triple}/runtime.o
      DEPENDS tuff_runtime COMMAND_EXPAND_LISTS VERBATIM)
  elseif(TUFF_CROSS)
    find_program(TUFF_${processor}_CXX ${triple}-g++)
    set(compiler ${TUFF_${processor}_CXX})
    if(NOT compiler)
      message(STATUS "There is no ${triple}-g++, so tuff compile will lack that target")
      continue()
    endif()
    add_custom_command(OUTPUT ${triple}/runtime.o
      COMMAND ${compiler} -std=c++20 -O3 -ffp-contract=off -fPIC -fvisibility=hidden -Wno-psabi
        "-DTUFF_VERSION=\"${PROJECT_VERSION}\"" -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include
        -idirafter ${CEREAL_HEADERS} -MD -MF ${triple}/runtime.d
        -r -nostdlib whole_runtime.cc -lgcc -o ${triple}/runtime.o
      DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/whole_runtime.cc DEPFILE ${triple}/runtime.d VERBATIM)
  else()
    continue()
  endif()
  foreach(name crtbeginS.o crtendS.o)
    execute_process(COMMAND ${compiler} -print-file-name=${name}
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    configure_file(${path} ${triple}/${name} COPYONLY)
  endforeach()
  list(APPEND parts ${triple}/runtime.o ${triple}/crtbeginS.o ${triple}/crtendS.o)
endforeach()
tuff_embed(tuff_aot platformFile ${CMAKE_CURRENT_BINARY_DIR} ${parts})
