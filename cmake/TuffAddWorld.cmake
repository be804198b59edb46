# tuff_add_world(NAME [SHARED] [SOURCES PATH...] [GAME PATH|VERSION] [PREFIX TEXT] [OPTIONS ARGUMENT...] [DEPENDS FILE...])
#
# Compiles a world during the build, and again whenever a source changes. Linking to NAME gives <libNAME.h>, whose
# PREFIX_open opens it. The prefix is NAME by default, and OPTIONS are those of `tuff compile`.
function(tuff_add_world name)
  cmake_parse_arguments(PARSE_ARGV 1 world "SHARED" "GAME;PREFIX" "SOURCES;OPTIONS;DEPENDS")
  if(DEFINED world_UNPARSED_ARGUMENTS OR NOT (DEFINED world_SOURCES OR DEFINED world_GAME))
    message(FATAL_ERROR "tuff_add_world takes a name, and then SOURCES or GAME. Left over: ${world_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED world_PREFIX)
    string(MAKE_C_IDENTIFIER ${name} world_PREFIX)
  endif()
  if(DEFINED world_GAME)
    list(APPEND world_OPTIONS --game ${world_GAME})
  endif()
  if(CMAKE_CROSSCOMPILING AND NOT world_OPTIONS MATCHES "--target")
    list(APPEND world_OPTIONS --target ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  endif()

  set(inputs "")
  foreach(path IN LISTS world_SOURCES world_GAME)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${path}")
    cmake_path(GET pattern PARENT_PATH parent)
    if(IS_DIRECTORY ${path})
      file(GLOB_RECURSE files FOLLOW_SYMLINKS CONFIGURE_DEPENDS
        ${pattern}/*.json ${pattern}/*.mcmeta ${pattern}/*.zip ${pattern}/level.dat)
    elseif(path MATCHES "[.]lua$")
      # It may require those beside it.
      file(GLOB files CONFIGURE_DEPENDS ${parent}/*.lua)
      list(APPEND files ${path})
    elseif(EXISTS ${path} OR NOT path STREQUAL "${CMAKE_CURRENT_SOURCE_DIR}/${world_GAME}")
      set(files ${path})
    else()
      set(files "")
    endif()
    list(APPEND inputs ${files})
  endforeach()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}_world)
  # Removing a file from a pack changes no other's time, but it does change this list.
  file(CONFIGURE OUTPUT ${folder}/inputs.txt CONTENT "@inputs@" @ONLY)
  if(world_SHARED)
    set(kind SHARED)
    set(library ${folder}/lib${name}.so)
  else()
    set(kind STATIC)
    set(library ${folder}/lib${name}.a)
  endif()
  add_custom_command(OUTPUT ${library} ${folder}/lib${name}.h
    COMMAND Tuff::tuff compile ${world_SOURCES} ${world_OPTIONS} --prefix ${world_PREFIX} -o ${library}
    DEPENDS Tuff::tuff ${folder}/inputs.txt ${inputs} ${world_DEPENDS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Compiling the world ${name}" VERBATIM)
  add_custom_target(${name}_compile ALL DEPENDS ${library})

  add_library(${name} ${kind} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION ${library} IMPORTED_NO_SONAME ON)
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} INTERFACE Tuff::headers stdc++ m)
  add_dependencies(${name} ${name}_compile)
endfunction()
