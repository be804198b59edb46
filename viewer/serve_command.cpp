#include <fmt/format.h>

#include "tools/commands.h"
#include "viewer/routes.h"

namespace tuff {

/// The page's own files, and those of the libraries that it uses.
std::optional<std::string_view> pageFile(std::string_view path);
std::optional<std::string_view> scriptLibraryFile(std::string_view path);

namespace tools {
namespace {

constexpr const char* kLoopback = "127.0.0.1";

/// Another site can make a browser send requests here, under its own name or from its own pages.
bool isOwn(const httplib::Request& request, int port) {
  const std::string host = request.get_header_value("Host");
  const std::string portOfHost = port == 80 ? "" : fmt::format(":{}", port);
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  return (host == kLoopback + portOfHost || host == "localhost" + portOfHost) &&
         (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host) &&
         (site.empty() || site == "same-origin" || site == "none" || request.path == "/");
}

void servePage(const httplib::Request& request, httplib::Response& response) {
  const std::string path = request.path == "/" ? "index.html" : request.path.substr(1);
  const std::optional<std::string_view> file = pageFile(path) ? pageFile(path) : scriptLibraryFile(path);
  if (!file) {
    response.status = 404;
    return;
  }
  const std::map<std::string, const char*> types{{".html", "text/html; charset=utf-8"},
                                                 {".css", "text/css"},
                                                 {".js", "text/javascript"},
                                                 {".svg", "image/svg+xml"}};
  viewer::answerWithText(response, std::string(*file), types.at(frontend::extensionOf(path)));
}

}  // namespace

void serveCommand(const CommonOptions& common, const ServeOptions& options) {
  // These would fail in every load, whatever the sources became.
  engineOptions(common, Goal::Solid);
  for (const std::filesystem::path& path : common.sources.paths) {
    if (frontend::isCompiledLibrary(path)) throw UsageError("the viewer needs the sources, and not a compiled library");
    if (!exists(path)) throw frontend::InputError(frontend::locationOfFile(path), "there is no such file or folder");
  }
  viewer::Scenes scenes(common);
  httplib::Server server;
  // Each connection keeps a thread, and a page has six.
  server.new_task_queue = [] { return new httplib::ThreadPool(32); };
  // The default would let a second server share the port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_tcp_nodelay(true);
  server.set_payload_max_length(0);
  const int port = options.port == 0 ? server.bind_to_any_port(kLoopback)
                   : options.port <= UINT16_MAX && server.bind_to_port(kLoopback, options.port) ? options.port
                                                                                                : -1;
  if (port < 0)
    throw frontend::InputError({}, fmt::format("cannot listen on port {}", options.port),
                               "choose another, or leave --port out");

  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([port](const httplib::Request& request, httplib::Response& response) {
    if (isOwn(request, port)) return httplib::Server::HandlerResponse::Unhandled;
    response.status = 403;
    return httplib::Server::HandlerResponse::Handled;
  });
  server.set_exception_handler(
      [](const httplib::Request&, httplib::Response& response, const std::exception_ptr& thrown) {
        try {
          std::rethrow_exception(thrown);
        } catch (const std::exception& error) {
          response.status = 400;
          response.set_content(error.what(), "text/plain; charset=utf-8");
        }
      });
  viewer::addRoutes(server, scenes, common.seed);
  server.Get("/[-./\\w]*", servePage);

  fmt::print("http://{}:{}/\n", kLoopback, port);
  std::fflush(stdout);
  scenes.current("");
  if (!server.listen_after_bind()) throw std::runtime_error("the server stopped");
}

}  // namespace tools

}  // namespace tuff
