# tuff_embed(TARGET FUNCTION BASE FILE...) gives a target the definition of
#   std::optional<std::string_view> FUNCTION(std::string_view path)
# which returns the contents of the FILE of that path below BASE.
function(tuff_embed target function base)
  set(cases "")
  foreach(path IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${base}/${path})
    file(READ ${base}/${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND cases "  if (path == \"${path}\") return \"${bytes}\"sv;\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <optional>
#include <string_view>

namespace tuff {
std::optional<std::string_view> @function@(std::string_view path) {
  using namespace std::string_view_literals;
@cases@  return std::nullopt;
}
}  // namespace tuff
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
