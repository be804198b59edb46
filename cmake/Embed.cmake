# tuff_embed(TARGET FUNCTION BASE FILE...) gives a target the definition of
#   std::optional<std::string_view> FUNCTION(std::string_view path)
# which returns the contents of the FILE of that path below BASE. The files may be made by the build.
function(tuff_embed target function base)
  set(blobs "")
  set(cases "")
  foreach(path IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${function}_${path}" name)
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n${name}:\n.incbin \"${base}/${path}\"\n${name}_end:\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${name}[], ${name}_end[];\n")
    string(APPEND cases "  if (path == \"${path}\") return std::string_view(${name}, ${name}_end);\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [=[
#include <optional>
#include <string_view>

@blobs@
namespace tuff {
std::optional<std::string_view> @function@(std::string_view path) {
@cases@  return std::nullopt;
}
}  // namespace tuff
]=])
  list(TRANSFORM ARGN PREPEND ${base}/ OUTPUT_VARIABLE files)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
