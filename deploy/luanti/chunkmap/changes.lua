-- Invalidates what has changed once the game has saved it, for a map that does not watch the world.

local ask = ...
local layer = minetest.settings:get("chunkmap.layer") or "world"
local save_seconds = tonumber(minetest.settings:get("server_map_save_interval")) or 5.3

local CELL = 128 -- Changes are gathered in squares of this many nodes.
local REACH = 8 -- A node shades the land this far around it.

local changed = {} -- a set of areas, as "W,S,E,N"

---@param position {x: number, z: number}
local function note_change(position)
    local west, south = math.floor(position.x / CELL) * CELL, math.floor(position.z / CELL) * CELL
    local east, north = west + CELL, south + CELL
    changed[("%d,%d,%d,%d"):format(west - REACH, south - REACH, east + REACH, north + REACH)] = true
end

local gather

--- One at a time, so that a busy map is never flooded.
---@param areas table<string, boolean>
local function invalidate(areas)
    local area = next(areas)
    if not area then
        return gather()
    end
    areas[area] = nil
    ask("POST", "/invalidate?layers=" .. layer .. "&area=" .. area, nil, function(reply)
        changed[area] = changed[area] or reply.code == 0 or reply.code >= 500 or nil
        invalidate(areas)
    end)
end

-- chunkmap reads the saved world, so a change has to wait for the next save.
function gather()
    minetest.after(save_seconds + 1, invalidate, changed)
    changed = {}
end

minetest.register_on_placenode(note_change)
minetest.register_on_dignode(note_change)
minetest.register_on_generated(function(low, high)
    for _, x in ipairs({ low.x, high.x }) do
        note_change({ x = x, z = low.z })
        note_change({ x = x, z = high.z })
    end
end)

gather()
