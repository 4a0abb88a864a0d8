-- Posts players as markers, and invalidates what has changed once the game has saved it.

local settings = minetest.settings
local http = minetest.request_http_api and minetest.request_http_api()
local url = (settings:get("chunkmap.url") or "http://127.0.0.1:8190"):gsub("/+$", "")
local token = settings:get("chunkmap.token") or ""
local layer = settings:get("chunkmap.layer") or "world"
local save_seconds = tonumber(settings:get("server_map_save_interval")) or 5.3

local CELL = 128 -- changes are gathered in squares of this many nodes
local MARKER_SECONDS = 10

if not http or token == "" then
    minetest.log("error", "[chunkmap] in minetest.conf, add chunkmap to secure.http_mods "
        .. "and set chunkmap.token")
    return
end

local last_problem

--- Calls `done` with whether it is worth trying again.
---@param path string
---@param body string
---@param done fun(retry: boolean)
local function post(path, body, done)
    local headers = { "Authorization: Bearer " .. token, "Content-Type: application/json" }
    local request = { url = url .. path, method = "POST", data = body, extra_headers = headers }
    request.timeout = 60
    http.fetch(request, function(reply)
        local failed = not reply.succeeded or reply.code >= 300
        local problem = failed and (reply.code == 0 and "no answer" or reply.data) or nil
        if problem and problem ~= last_problem then
            minetest.log("warning", "[chunkmap] " .. url .. ": " .. problem)
        end
        last_problem = problem
        done(not reply.succeeded or reply.code >= 500)
    end)
end

local function post_players()
    local markers = {}
    for _, player in ipairs(minetest.get_connected_players()) do
        local name, position = player:get_player_name(), player:get_pos()
        -- The game's whole numbers are the middles of nodes, and its angles turn to the left.
        markers[#markers + 1] = {
            id = "player-" .. name, name = name, layer = layer, group = "players", icon = "player",
            x = position.x + 0.5, y = position.z + 0.5, height = position.y,
            heading = -math.deg(player:get_look_horizontal()) % 360, ttl = MARKER_SECONDS,
        }
    end
    local function again()
        minetest.after(1, post_players)
    end
    if #markers == 0 then
        return again()
    end
    post("/markers", minetest.write_json(markers), again)
end

local changed = {} -- a set of areas, as "W,S,E,N"

---@param position {x: number, z: number}
local function note_change(position)
    local west, south = math.floor(position.x / CELL) * CELL, math.floor(position.z / CELL) * CELL
    -- A node also shades its neighbours to the east and south.
    changed[("%d,%d,%d,%d"):format(west, south - 1, west + CELL + 1, south + CELL)] = true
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
    -- Given no body, the game would wait for one on its standard input.
    post("/invalidate?layers=" .. layer .. "&area=" .. area, "{}", function(retry)
        changed[area] = changed[area] or retry or nil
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
if settings:get_bool("chunkmap.show_players", true) then
    minetest.after(1, post_players)
end
