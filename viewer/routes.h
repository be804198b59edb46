#pragma once

#include <httplib.h>

#include "viewer/scene.h"

namespace tuff::viewer {

/// Adds all that the page asks of the sources. `seed` is the one that it starts with.
void addRoutes(httplib::Server& server, Scenes& scenes, const std::string& seed);

}  // namespace tuff::viewer
