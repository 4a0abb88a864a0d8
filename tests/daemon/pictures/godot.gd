# A very short game that uses deploy/godot/minimap.gd. See godot.c.
extends SceneTree


func _init():
	yield(self, "idle_frame")
	var minimap = load("res://minimap.gd").new()
	minimap.port = int(OS.get_environment("PORT"))
	minimap.token = OS.get_environment("TOKEN")
	minimap.rect_size = Vector2(256, 256)
	minimap.span = 64
	root.add_child(minimap)
	var player := Spatial.new()
	root.add_child(player)

	var ground := Image.new()
	ground.load_png_from_buffer(Marshalls.base64_to_raw(OS.get_environment("GROUND")))
	yield(minimap.push_chunk(2, -1, ground), "completed")
	minimap.player = OS.get_environment("PLAYER")
	if minimap.player:
		yield(minimap.push_chunk(0, -1, ground), "completed")
		minimap.player_token = yield(minimap.token_for(minimap.player), "completed")
		minimap.span = 128
	else:
		yield(minimap.push_marker("player 1", player), "completed")
	player.translation = Vector3(40, 3, 8)
	player.rotation_degrees.y = -90
	if minimap.player:
		yield(minimap.push_player(minimap.player, player), "completed")
	else:
		yield(minimap.push_marker("player 1", player), "completed")
	yield(minimap.show_around(player), "completed")
	if minimap.texture:
		minimap.texture.get_data().save_png("res://shown.png")
	quit()
