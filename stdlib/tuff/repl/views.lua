-- Pictures of a function in the terminal.
local views = {}

---Whether the terminal takes 24-bit colour.
views.has_colour = false

local WIDTH, HEIGHT = 64, 32
local SHADES = " .:-=+*#%@"
local AIR, GROUND = { { 205, 228, 245 }, { 24, 52, 112 } }, { { 238, 214, 140 }, { 110, 58, 24 } }

---Blue at and below 0 and brown above, darker with the magnitude. NaN is magenta.
---@param value number
---@param stats tuff.Statistics
---@return string
local function colour_of(value, stats)
  if value ~= value then
    return "255;0;255"
  end
  local nearest = value > 0 and math.max(stats.min, 0) or math.min(stats.max, 0)
  local share = (value - nearest) / ((value > 0 and stats.max or stats.min) - nearest)
  local ramp, channels = value > 0 and GROUND or AIR, {}
  for channel = 1, 3 do
    local t = share == share and math.sqrt(share) or 0
    channels[channel] = math.floor(ramp[1][channel] + t * (ramp[2][channel] - ramp[1][channel]))
  end
  return table.concat(channels, ";")
end

---Which of so many equal parts of the range a value is in, from 1.
---@param value number
---@param stats tuff.Statistics
---@param parts integer
---@return integer
local function part_of(value, stats, parts)
  local share = (value - stats.min) / (stats.max - stats.min)
  return share == share and math.min(parts, math.floor(share * parts) + 1) or 1
end

---@param pixel fun(column: integer, row: integer): number
---@param stats tuff.Statistics
local function draw(pixel, stats)
  for row = 1, HEIGHT, 2 do
    local cells = {}
    for column = 1, WIDTH do
      local upper, lower = pixel(column, row), pixel(column, row + 1)
      local shade = part_of(upper, stats, #SHADES)
      cells[column] = not views.has_colour and SHADES:sub(shade, shade)
        or ("\27[38;2;%s;48;2;%sm▀"):format(colour_of(upper, stats), colour_of(lower, stats))
    end
    print(table.concat(cells) .. (views.has_colour and "\27[0m" or ""))
  end
end

---@param count integer
---@param step integer
---@return tuff.Span
local function centred(count, step)
  return { -count // 2 * step, count, step = step }
end

---A map at one y, or a section at one x or z.
---@param terrain tuff.Terrain
---@param axis string
---@param coordinate integer
---@param step integer
function views.slice(terrain, axis, coordinate, step)
  local across, rows = axis == "x" and "z" or "x", axis == "y" and "z" or "y"
  local box = { [axis] = coordinate, [across] = centred(WIDTH, step) }
  box[rows] = axis == "y" and centred(HEIGHT, step) or { terrain.min_y, HEIGHT, step = -(-terrain.height // HEIGHT) }
  local values = terrain:grid(box)
  local stats = values:stats()
  draw(function(column, row)
    return values[axis == "y" and (row - 1) * WIDTH + column or column * HEIGHT - row + 1]
  end, stats)
  local function span(name)
    return ("%s %d to %d"):format(name, box[name][1], box[name][1] + (box[name][2] - 1) * box[name].step)
  end
  print(("%s = %d, %s, %s: %.4g to %.4g"):format(axis, coordinate, span(across), span(rows), stats.min, stats.max))
end

---@param terrain tuff.Terrain
---@param step integer
function views.preview(terrain, step)
  if terrain.axes == "" then
    return print(terrain:value(0, 0, 0))
  end
  local range = terrain.max < math.huge and ("%.4g to %.4g"):format(terrain.min, terrain.max) or "unbounded or NaN"
  print(("axes %s, proven range %s"):format(terrain.axes, range))
  views.slice(terrain, terrain.axes:find "y" and "z" or "y", 0, step)
end

---@param terrain tuff.Terrain
---@param from integer[]
---@param to integer[]
function views.plot(terrain, from, to)
  local positions, lines = {}, HEIGHT // 2
  for index = 1, WIDTH do
    positions[index] = {}
    for axis = 1, 3 do
      positions[index][axis] = from[axis] + (to[axis] - from[axis]) * (index - 1) // (WIDTH - 1)
    end
  end
  local values = terrain:points(positions)
  local stats = values:stats()
  for line = lines, 1, -1 do
    local cells = {}
    for index = 1, WIDTH do
      cells[index] = values[index] == values[index] and part_of(values[index], stats, lines) == line and "*" or " "
    end
    local label = line == lines and stats.max or line == 1 and stats.min
    print(("%10s |%s"):format(label and ("%.4g"):format(label) or "", table.concat(cells)))
  end
  print(("%10s  from %s to %s"):format("", table.concat(from, ","), table.concat(to, ",")))
end

---@param terrain tuff.Terrain
function views.histogram(terrain)
  -- The steps are prime, so as not to fall in with any lattice.
  local heights = { terrain.min_y, terrain.height // 7, step = 7 }
  local values = terrain:grid { x = centred(48, 211), y = heights, z = centred(48, 223) }
  local stats, counts = values:stats(), values:histogram(16)
  local most = math.max(1, table.unpack(counts))
  for bin, count in ipairs(counts) do
    local from = stats.min + (stats.max - stats.min) * (bin - 1) / #counts
    print(("%10.4g |%s"):format(from, ("#"):rep(-(-count * WIDTH // most))))
  end
  local summary = "%d samples: %.4g to %.4g, mean %.4g, deviation %.4g, %.1f%% above 0"
  print(summary:format(#values, stats.min, stats.max, stats.mean, stats.deviation, 100 * stats.above_zero / #values))
end

return views
