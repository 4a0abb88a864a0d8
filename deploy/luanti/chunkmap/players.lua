-- Reports the players, and takes their sign-in codes with /map.

local ask = ...

local FOLDER = minetest.get_worldpath() .. "/chunkmap"
local FILE = FOLDER .. "/players.json"
local HEARTBEAT_SECONDS = 5 -- The file changes this often at least, to show that the game runs.
local CODE_SECONDS = 30
local TTL = 10
local LEAVING_TTL = 0.001

local pushes = false
local codes = {} -- This holds what each player has typed lately.

minetest.register_privilege("chunkmap_hidden", {
    description = "Others do not see this player on the web map",
    give_to_singleplayer = false,
    give_to_admin = false,
})

--- The second privilege is that of another map's mod, which a server may have granted already.
---@param name string
local function is_hidden(name)
    local privileges = minetest.get_player_privs(name)
    return privileges.chunkmap_hidden or privileges.mapserver_hide_player or false
end

---@return table<string, {x: number, y: number, height: number, heading: number, hidden: boolean}>
local function list_players()
    local players = {}
    for _, player in ipairs(minetest.get_connected_players()) do
        local position = player:get_pos()
        -- The game's whole numbers are the middles of nodes, and its angles turn to the left.
        players[player:get_player_name()] = position and {
            x = position.x + 0.5, y = position.z + 0.5, height = position.y,
            heading = -math.deg(player:get_look_horizontal()) % 360,
            hidden = is_hidden(player:get_player_name()),
        }
    end
    return players
end

--- The game's own safe_file_write() would wait for the disk, and a file this brief needs no sync.
---@param text string
local function replace_file(text)
    local file = minetest.mkdir(FOLDER) and io.open(FILE .. ".new", "wb")
    if not file then
        return false
    end
    local is_written = file:write(text)
    return file:close() and is_written and os.rename(FILE .. ".new", FILE)
end

local written, has_failed

local function write_file()
    if pushes then
        return os.remove(FILE)
    end
    local players, now = list_players(), os.time()
    for name, typed in pairs(codes) do
        if players[name] and now < typed.time + CODE_SECONDS then
            players[name].code = typed.code
        else
            codes[name] = nil
        end
    end
    local text = minetest.write_json({ time = now - now % HEARTBEAT_SECONDS, players = players })
    if text ~= written then
        local ok = replace_file(text)
        if not ok and not has_failed then
            minetest.log("error", "[chunkmap] cannot write " .. FILE .. ", so no players show")
        end
        written, has_failed = text, not ok
    end
    minetest.after(1, write_file)
end

local pushed = {}

--- Sends one request at a time, so that a position cannot overtake a leaving. One who has left
--- is sent once more, with a position that ends at once.
local function push()
    local players, batch = list_players(), {}
    for name, player in pairs(pushed) do
        if not players[name] then
            player.ttl = LEAVING_TTL
            batch[#batch + 1] = player
        end
    end
    for name, player in pairs(players) do
        player.id, player.name, player.ttl = name, name, TTL
        batch[#batch + 1] = player
    end
    pushed = players
    local function again()
        minetest.after(1, push)
    end
    if #batch == 0 then
        return again()
    end
    ask("POST", "/players", minetest.write_json(batch), again)
end

local function post_markers()
    local markers = {}
    for name, marker in pairs(list_players()) do
        marker.id, marker.name, marker.ttl = "player-" .. name, name, TTL
        marker.layer = minetest.settings:get("chunkmap.layer") or "world"
        marker.group, marker.icon = "players", "player"
        if not marker.hidden then
            marker.hidden = nil
            markers[#markers + 1] = marker
        end
    end
    local function again()
        minetest.after(1, post_markers)
    end
    if #markers == 0 then
        return again()
    end
    ask("POST", "/markers", minetest.write_json(markers), again)
end

---@param name string
---@param code string
local function sign_in(name, code)
    if not pushes then
        codes[name] = { code = code, time = os.time() }
        return true, "Now look at the map's page. If it still shows the code, check the digits."
    end
    local body = minetest.write_json({ player = name, name = name })
    ask("POST", "/sign-in/" .. code, body, function(reply)
        local problem = reply.code >= 400 and reply.code ~= 502 and minetest.parse_json(reply.data)
        minetest.chat_send_player(name, reply.code == 200 and "You are signed in to the map."
            or "Not signed in: " .. (problem and problem.detail or "the map does not answer"))
    end)
    return true
end

-- Another mod's /map keeps whatever is not a code.
minetest.register_on_mods_loaded(function()
    local other = minetest.registered_chatcommands.map
    minetest.register_chatcommand("map", {
        params = "<code>",
        description = "Sign in to the web map. Never type a code that someone else gave you.",
        func = function(name, words)
            local code = #words < 30 and words:match("^%s*(%d+)%s*$")
            if code then
                return sign_in(name, code)
            elseif other and minetest.check_player_privs(name, other.privs) then
                return other.func(name, words)
            end
            return false, "Choose \"Sign in\" on the map's page, and type the line that it shows."
        end,
    })
end)

minetest.register_on_shutdown(function()
    os.remove(FILE)
end)
minetest.after(0, write_file)

return {
    post_markers = post_markers,
    push = function()
        pushes = true
        push()
    end,
}
