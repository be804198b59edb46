-- Under `tuff run` and `tuff repl`, what a script prints is the result.
local native = require "tuff.native"

_G.print = native.printer(native.host.write_output)
_G.io = _G.io or {
  write = function(...)
    native.host.write_output(table.concat { ... })
  end,
}
