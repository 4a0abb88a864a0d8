# A minimap for Godot 3, and the calls that fill it. Attach it to a TextureRect.
# Each call can be waited for: yield(minimap.show_around(player), "completed").
extends TextureRect

const PATIENCE_MSEC := 15000
const MARKER_KEY := "chunkmap_marker"  # the layer and id of what stands for a node
const UNDER_WAY := [
	HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING]

export var host := "127.0.0.1"  # start it with https:// for TLS
export var port := 8190
export var prefix := ""  # such as /maps/arena
export var token := ""  # a write token, or for push_player() a game token; show_around() only reads
export var player := ""  # if set, show_around() shows only what this player has seen
export var player_token := ""  # theirs, from token_for(); without it `token` must read their layer
export var span := 128.0  # world units across


# A round map with its markers and the N. The node is on it as an arrow that points up, once
# push_marker() or push_player() has been called for it.
func show_around(node: Spatial):
	var at := place_of(node)
	var path := "/view?shape=round&markers=1&span=%f&width=%d&height=%d" % [
		span, rect_size.x, rect_size.y]
	if player:
		path += "&fog=soft&layers=player." + player
	if node.has_meta(MARKER_KEY):
		path += "&rotation=heading&follow=" + node.get_meta(MARKER_KEY).http_escape()
	else:
		path += "&x=%f&y=%f&rotation=%f" % [at.x, at.y, at.heading]
	var png = yield(ask(HTTPClient.METHOD_GET, path, PoolByteArray(), player_token), "completed")
	var image := Image.new()
	if png and image.load_png_from_buffer(png) == OK:
		texture = ImageTexture.new()
		texture.create_from_image(image)


# The image is 16x16 and north up. Its corners are (16x, -16y) and (16x + 16, -16y - 16) in x and z.
func push_chunk(x: int, y: int, image: Image):
	var rows := image.duplicate() as Image
	rows.convert(Image.FORMAT_RGBA8)
	rows.clear_mipmaps()
	rows.flip_y()  # the southern row goes first
	var path := "/chunks/%d/%d?format=rgba" % [x, y]
	yield(ask(HTTPClient.METHOD_PUT, path, rows.get_data()), "completed")


# Call it a few times a second. The marker goes when the calls stop.
func push_marker(id: String, node: Spatial):
	var marker := place_of(node)
	marker.icon = "player"
	marker.ttl = 30
	marker.edge = true
	yield(push("/markers/" + id.http_escape(), marker, node, "world/" + id), "completed")


# Call it a few times a second. It uncovers the land around the player, for them alone.
func push_player(id: String, node: Spatial):
	yield(push("/players/" + id, place_of(node), node, "shared.%s/live" % id), "completed")


# Gives a token that reads only this player's map, or "". A game's server hands it to their client.
func token_for(id: String):
	var body := to_json({"role": "player", "player": id}).to_utf8()
	var reply = yield(ask(HTTPClient.METHOD_POST, "/tokens", body), "completed")
	return parse_json(reply.get_string_from_utf8()).token if reply else ""


func push(path: String, fields: Dictionary, node: Spatial, key: String):
	if yield(ask(HTTPClient.METHOD_PUT, path, to_json(fields).to_utf8()), "completed"):
		if is_instance_valid(node):
			node.set_meta(MARKER_KEY, key)


# Godot's forward, -z, is north.
static func place_of(node: Spatial) -> Dictionary:
	var at := node.global_transform.origin
	var ahead := -node.global_transform.basis.z
	var heading := fposmod(rad2deg(atan2(ahead.x, -ahead.z)), 360)
	return {"x": at.x, "y": -at.z, "height": at.y, "heading": heading}


# Gives the reply's body, or null after reporting why there is none.
# HTTPRequest would be shorter, but in Godot 3.2 it sends only text.
func ask(method: int, path: String, body := PoolByteArray(), other_token := ""):
	var http := HTTPClient.new()
	var headers := ["Content-Length: %d" % body.size()]
	if token or other_token:
		headers.append("Authorization: Bearer " + (other_token if other_token else token))
	var reply := PoolByteArray()
	var deadline := OS.get_ticks_msec() + PATIENCE_MSEC
	var is_sent := false
	http.read_chunk_size = 1 << 18
	http.connect_to_host(host, port)
	while OS.get_ticks_msec() < deadline:
		yield(get_tree(), "idle_frame")
		http.poll()
		var status := http.get_status()
		if status == HTTPClient.STATUS_CONNECTED and not is_sent:
			http.request_raw(method, prefix + path, headers, body)
			is_sent = true
		elif status == HTTPClient.STATUS_BODY:
			reply.append_array(http.read_response_body_chunk())
			if reply.size() == http.get_response_body_length():
				break
		elif not status in UNDER_WAY:
			break
	if http.get_response_code() in [200, 201] and reply.size() == http.get_response_body_length():
		return reply
	push_error("%s: %s" % [path, reply.get_string_from_utf8() if reply else "no answer"])
	return null
