#pragma once

#include <httplib.h>

#include "viewer/scene.h"

namespace tuff::viewer {

/// Unlike `set_content` it does not compress, which on loopback would take far longer than sending.
void answerWithText(httplib::Response& response, std::string text, const std::string& type);

/// Adds all that the page asks of the sources. `seed` is the one that it starts with.
void addRoutes(httplib::Server& server, Scenes& scenes, const std::string& seed);

}  // namespace tuff::viewer
