-- Tells chunkmap where the players are, and which sign-in codes they type. That needs no settings:
-- it goes into a file in the world's folder. With a token, the mod talks HTTP as well.

local settings = minetest.settings
local http = minetest.request_http_api and minetest.request_http_api()
local url = (settings:get("chunkmap.url") or "http://127.0.0.1:8190"):gsub("/+$", "")
local token = settings:get("chunkmap.token") or ""
local folder = minetest.get_modpath(minetest.get_current_modname())

local last_problem

--- A reply's code is 0 if none came.
--- Up to 5.8, one DELETE turns every later POST of every mod into a DELETE, so none is ever sent.
---@param method "GET"|"POST"
---@param path string
---@param body string?
---@param done fun(reply: {code: integer, data: string})
local function ask(method, path, body, done)
    -- Given no body, the game would wait for one on its standard input.
    body = body or method ~= "GET" and "{}" or nil
    local headers = { "Authorization: Bearer " .. token, "Content-Type: application/json" }
    local request = { url = url .. path, method = method, data = body, extra_headers = headers }
    request.timeout = 60
    http.fetch(request, function(reply)
        reply.code = reply.succeeded and reply.code or 0
        local problem = reply.code == 0 and "no answer" or reply.code >= 300 and reply.data or nil
        if problem and problem ~= last_problem then
            minetest.log("warning", "[chunkmap] " .. url .. ": " .. problem)
        end
        last_problem = problem
        done(reply)
    end)
end

local players = assert(loadfile(folder .. "/players.lua"))(ask)
local follow_changes = assert(loadfile(folder .. "/changes.lua"))

-- What the mod does with a token depends on what the token allows.
local function use_token()
    ask("GET", "/info", nil, function(reply)
        local info = reply.code == 200 and minetest.parse_json(reply.data)
        if not info then
            return minetest.after(5, use_token)
        end
        if info.you and info.you.role == "game" then
            return players.push()
        end
        follow_changes(ask)
        if settings:get_bool("chunkmap.show_players", false) then
            players.post_markers()
        end
    end)
end

if token ~= "" and http then
    use_token()
elseif token ~= "" then
    minetest.log("error", "[chunkmap] chunkmap.token is not used until minetest.conf has "
        .. "chunkmap in secure.http_mods")
end
