-- The whole of today's store, from which a new one is made. The numbered files upgrade older
-- stores, and a test checks that they arrive here.

-- MAPS AND LAYERS

CREATE TABLE maps (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    current_world INTEGER, -- the season on show
    game TEXT -- the first of the maps that share its players; NULL is itself
) STRICT;

-- A row is a season, and so is every column named `world`. Ids are never reused. One without a map
-- is being deleted.
CREATE TABLE worlds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    map TEXT REFERENCES maps (id),
    content_key TEXT NOT NULL,
    scale REAL NOT NULL,
    created INTEGER NOT NULL DEFAULT (unixepoch()),
    last_moment INTEGER NOT NULL DEFAULT 0,
    has_changed INTEGER NOT NULL DEFAULT 0, -- since its last moment
    is_archived INTEGER NOT NULL DEFAULT 0, -- so no source fills it
    previous INTEGER NOT NULL DEFAULT 0, -- the season that undoing this one goes back to
    UNIQUE (map, content_key)
) STRICT;

-- Bounds are in level-0 pixels, and all 0 without chunks.
CREATE TABLE layers (
    id INTEGER PRIMARY KEY,
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    name TEXT NOT NULL,
    title TEXT,
    chunks INTEGER NOT NULL DEFAULT 0,
    west INTEGER NOT NULL DEFAULT 0,
    south INTEGER NOT NULL DEFAULT 0,
    east INTEGER NOT NULL DEFAULT 0,
    north INTEGER NOT NULL DEFAULT 0,
    own_title TEXT, -- a client's, which wins over a source's
    reduce TEXT, -- 'pick' or 'mean'; NULL is 'pick' until one is chosen
    floor_low REAL,
    floor_high REAL,
    rebuild_after INTEGER NOT NULL DEFAULT 0, -- coarse pages after this key await a new `reduce`
    is_deleted INTEGER NOT NULL DEFAULT 0, -- it keeps its id while a moment shows it
    UNIQUE (world, name)
) STRICT;

CREATE INDEX floors ON layers (world) WHERE floor_low IS NOT NULL;

-- The sides are in world units. A crop hides what is outside them.
CREATE TABLE masks (
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    id TEXT NOT NULL,
    is_crop INTEGER NOT NULL,
    west REAL NOT NULL,
    south REAL NOT NULL,
    east REAL NOT NULL,
    north REAL NOT NULL,
    PRIMARY KEY (world, id)
) STRICT, WITHOUT ROWID;

-- The pictures are PNGs.
CREATE TABLE branding (
    game TEXT PRIMARY KEY REFERENCES maps (id),
    fields TEXT NOT NULL, -- JSON
    logo BLOB,
    favicon BLOB
) STRICT;

-- Values of the store as a whole, such as its salt, the default map and each map's settings.
CREATE TABLE properties (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- The operator's link is derived from the admin token. With this, it is no help in guessing that.
INSERT INTO properties VALUES ('salt', hex(randomblob(16)));

-- LAND

-- A name for 64x64 pixels of one level of a layer; see core/store/pages/page_key.h. Here and below,
-- a row shows in the moments whose id is above `since`, and at most `until`.
CREATE TABLE pages (
    key INTEGER PRIMARY KEY,
    slot INTEGER NOT NULL, -- with the place in the key, the id of its content
    gaps INTEGER NOT NULL, -- at level 0, a bit for each of the 16 chunks that it lacks
    since INTEGER NOT NULL
) STRICT;

-- The colours that pages name; see core/store/pages/page_codec.h.
CREATE TABLE contents (
    id INTEGER PRIMARY KEY,
    data BLOB NOT NULL
) STRICT;

-- The heights and blocks of the content with the same id; see core/store/geometry/codec.h.
CREATE TABLE geometry (
    id INTEGER PRIMARY KEY,
    heights BLOB NOT NULL,
    shell BLOB
) STRICT;

-- How many rows of pages and of past_pages name a content. Without a row here it is 1 and 0.
CREATE TABLE content_counts (
    id INTEGER PRIMARY KEY,
    present INTEGER NOT NULL,
    past INTEGER NOT NULL
) STRICT;

-- MARKERS

-- `json` is the marker as served. The other columns repeat what queries filter on.
CREATE TABLE markers (
    number INTEGER PRIMARY KEY,
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    layer TEXT NOT NULL,
    id TEXT NOT NULL,
    part INTEGER, -- the part of a source that made it
    group_name TEXT NOT NULL,
    search_text TEXT NOT NULL,
    targets INTEGER NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    min_distance REAL NOT NULL,
    max_distance REAL NOT NULL,
    west REAL NOT NULL,
    south REAL NOT NULL,
    east REAL NOT NULL,
    north REAL NOT NULL,
    json TEXT NOT NULL,
    since INTEGER NOT NULL DEFAULT 0,
    is_discoverable INTEGER NOT NULL DEFAULT 0,
    is_edge INTEGER NOT NULL DEFAULT 0,
    UNIQUE (world, layer, id)
) STRICT;

CREATE INDEX markers_by_part ON markers (part) WHERE part IS NOT NULL;
CREATE INDEX discoverable_markers ON markers (world, layer, id) WHERE is_discoverable;
CREATE INDEX edge_markers ON markers (world, layer, id) WHERE is_edge;

CREATE TRIGGER marker_added AFTER INSERT ON markers BEGIN
    INSERT INTO marker_boxes VALUES (new.number, new.west, new.east, new.south, new.north);
END;

CREATE TRIGGER marker_removed AFTER DELETE ON markers BEGIN
    DELETE FROM marker_boxes WHERE number = old.number;
END;

CREATE TRIGGER claim_added AFTER INSERT ON markers
WHEN new.layer = 'claims' AND json_valid(new.json) BEGIN
    INSERT INTO claim_owners
    SELECT new.world, value, new.id FROM json_each(new.json, '$.data.owner_ids') WHERE type = 'text'
    ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER marker_kept BEFORE DELETE ON markers BEGIN
    INSERT INTO past_markers
    SELECT NULL, old.world, old.layer, old.id, old.group_name, old.search_text, old.targets, old.x,
        old.y, old.min_distance, old.max_distance, old.west, old.south, old.east, old.north,
        old.json, old.since, last_moment, old.is_discoverable, old.is_edge
    FROM worlds WHERE id = old.world AND last_moment > old.since;
END;

CREATE VIRTUAL TABLE marker_boxes USING rtree (number, west, east, south, north);

-- Every claim that a player has ever owned. The marker says whether they do at a given time.
CREATE TABLE claim_owners (
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    owner TEXT NOT NULL,
    marker TEXT NOT NULL,
    PRIMARY KEY (world, owner, marker)
) STRICT, WITHOUT ROWID;

-- HISTORY

-- Within a season, ids rise with time. A deleted moment keeps its row until nothing ends in it.
CREATE TABLE moments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    world INTEGER NOT NULL REFERENCES worlds,
    time INTEGER NOT NULL, -- seconds since 1970
    name TEXT,
    is_permanent INTEGER NOT NULL,
    is_deleted INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX moments_by_world ON moments (world, is_deleted);
CREATE INDEX deleted_moments ON moments (id) WHERE is_deleted;

CREATE TABLE past_layers (
    moment INTEGER NOT NULL REFERENCES moments ON DELETE CASCADE,
    id INTEGER NOT NULL,
    title TEXT,
    chunks INTEGER NOT NULL,
    west INTEGER NOT NULL,
    south INTEGER NOT NULL,
    east INTEGER NOT NULL,
    north INTEGER NOT NULL,
    reduce TEXT,
    floor_low REAL,
    floor_high REAL,
    PRIMARY KEY (moment, id)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER past_layer_added AFTER INSERT ON past_layers BEGIN
    UPDATE history_size SET bytes = bytes + 48 + length(CAST(coalesce(new.title, '') AS BLOB));
END;

CREATE TRIGGER past_layer_changed AFTER UPDATE OF title ON past_layers BEGIN
    UPDATE history_size SET bytes = bytes + length(CAST(coalesce(new.title, '') AS BLOB))
        - length(CAST(coalesce(old.title, '') AS BLOB));
END;

CREATE TRIGGER past_layer_removed AFTER DELETE ON past_layers BEGIN
    UPDATE history_size SET bytes = bytes - 48 - length(CAST(coalesce(old.title, '') AS BLOB));
END;

CREATE TABLE past_pages (
    key INTEGER NOT NULL,
    until INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    gaps INTEGER NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (key, until)
) STRICT, WITHOUT ROWID;

CREATE INDEX past_pages_by_end ON past_pages (until);

CREATE TABLE past_markers (
    number INTEGER PRIMARY KEY,
    world INTEGER NOT NULL,
    layer TEXT NOT NULL,
    id TEXT NOT NULL,
    group_name TEXT NOT NULL,
    search_text TEXT NOT NULL,
    targets INTEGER NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    min_distance REAL NOT NULL,
    max_distance REAL NOT NULL,
    west REAL NOT NULL,
    south REAL NOT NULL,
    east REAL NOT NULL,
    north REAL NOT NULL,
    json TEXT NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER NOT NULL,
    is_discoverable INTEGER NOT NULL DEFAULT 0,
    is_edge INTEGER NOT NULL DEFAULT 0,
    UNIQUE (world, layer, id, until)
) STRICT;

CREATE INDEX past_markers_by_end ON past_markers (until);
CREATE INDEX discoverable_past_markers ON past_markers (world, layer, id) WHERE is_discoverable;

CREATE TRIGGER past_marker_added AFTER INSERT ON past_markers BEGIN
    UPDATE history_size SET bytes = bytes + 160 + length(new.json);
END;

CREATE TRIGGER past_marker_removed AFTER DELETE ON past_markers BEGIN
    UPDATE history_size SET bytes = bytes - 160 - length(old.json);
END;

CREATE TRIGGER past_marker_box_added AFTER INSERT ON past_markers BEGIN
    INSERT INTO past_marker_boxes VALUES (new.number, new.west, new.east, new.south, new.north,
        (min(new.since, new.until) + 0.5) * 1048576, (new.until + 0.5) * 1048576);
END;

CREATE TRIGGER past_marker_box_removed AFTER DELETE ON past_markers BEGIN
    DELETE FROM past_marker_boxes WHERE number = old.number;
END;

-- A moment is 2^20 long here, so that the tree divides by time first.
CREATE VIRTUAL TABLE past_marker_boxes USING rtree (number, west, east, south, north, first, last);

-- What history costs: the contents that only the past names, and about what its rows take.
CREATE TABLE history_size (bytes INTEGER NOT NULL) STRICT;
INSERT INTO history_size VALUES (0);

-- SOURCES

-- The sources that have filled a season. core/store/sources/records.h explains this and the next.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    path TEXT NOT NULL,
    layer TEXT NOT NULL,
    kind TEXT NOT NULL,
    pause INTEGER NOT NULL DEFAULT 0,
    paused_stamp INTEGER NOT NULL DEFAULT 0,
    options INTEGER NOT NULL DEFAULT 0,
    style TEXT,
    identity TEXT NOT NULL DEFAULT '',
    former_identity TEXT NOT NULL DEFAULT '',
    clock INTEGER NOT NULL DEFAULT 0,
    standing INTEGER NOT NULL DEFAULT 0,
    loss_moment INTEGER NOT NULL DEFAULT 0,
    last_change INTEGER NOT NULL DEFAULT 0,
    given_options TEXT,
    warning TEXT,
    title TEXT,
    floor_low REAL,
    floor_high REAL,
    UNIQUE (world, path, layer)
) STRICT;

-- What has been read of a source: a row for each file or other part.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    name TEXT NOT NULL,
    stamp INTEGER NOT NULL,
    layer TEXT NOT NULL,
    west INTEGER NOT NULL,
    south INTEGER NOT NULL,
    east INTEGER NOT NULL,
    north INTEGER NOT NULL,
    is_gone INTEGER NOT NULL DEFAULT 0,
    held INTEGER NOT NULL DEFAULT 0,
    saved_at INTEGER NOT NULL DEFAULT 0,
    fingerprints BLOB,
    roster INTEGER NOT NULL DEFAULT 0,
    kept_in INTEGER NOT NULL DEFAULT 0,
    UNIQUE (source, name)
) STRICT;

-- PLAYERS

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE, -- BLAKE2b-256 of the secret
    map TEXT NOT NULL REFERENCES maps (id),
    layers TEXT NOT NULL, -- patterns, with commas between them
    name TEXT,
    created INTEGER NOT NULL, -- microseconds since 1970, as is the next
    expires INTEGER NOT NULL,
    role TEXT NOT NULL DEFAULT 'read',
    player TEXT
) STRICT;

CREATE INDEX tokens_by_expiry ON tokens (expires);
CREATE INDEX tokens_by_player ON tokens (map, player, created) WHERE player IS NOT NULL;

CREATE TABLE players (
    game TEXT NOT NULL REFERENCES maps (id),
    id TEXT NOT NULL,
    name TEXT,
    hidden_by INTEGER NOT NULL DEFAULT 0, -- 1 their choice, 2 the game
    shares_land INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (game, id)
) STRICT, WITHOUT ROWID;

-- Hashes of a forgotten player's id, and of where the game's files last had them. A row for one of
-- their names has the hash of their id as `last_seen`.
CREATE TABLE forgotten_players (
    game TEXT NOT NULL REFERENCES maps (id) ON DELETE CASCADE,
    id INTEGER NOT NULL,
    last_seen INTEGER NOT NULL,
    PRIMARY KEY (game, id)
) STRICT, WITHOUT ROWID;

-- In this table and the next, `world` is a season of the game's first map.
CREATE TABLE named_allies (
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    player TEXT NOT NULL,
    owner INTEGER NOT NULL, -- of the list: 0 the game's file, 1 the game's push, 2 the player
    ally TEXT NOT NULL,
    part INTEGER, -- the file
    PRIMARY KEY (world, player, owner, ally)
) STRICT, WITHOUT ROWID;

CREATE INDEX named_allies_by_ally ON named_allies (world, ally, player);
CREATE INDEX named_allies_by_part ON named_allies (part) WHERE part IS NOT NULL;

-- Two players who name each other have a row each. It opens the moments above `since`.
CREATE TABLE alliances (
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    player TEXT NOT NULL,
    ally TEXT NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (world, player, ally)
) STRICT, WITHOUT ROWID;

-- Land that a player has seen before the game saved it.
CREATE TABLE awaited_chunks (
    world INTEGER NOT NULL,
    place INTEGER NOT NULL, -- a page's path
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    chunks INTEGER NOT NULL, -- a bit for each of its 16
    source TEXT NOT NULL DEFAULT 'world', -- the layer to copy
    expires INTEGER NOT NULL DEFAULT 0, -- seconds since 1970
    has_default_radius INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (world, place, layer)
) STRICT, WITHOUT ROWID;

-- A discoverable marker that has changed out of an explorer's sight, as they last saw it.
CREATE TABLE remembered_markers (
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    explorer TEXT NOT NULL, -- the layer of a player's land
    until INTEGER NOT NULL, -- the highest integer in the present
    layer TEXT NOT NULL,
    id TEXT NOT NULL,
    since INTEGER NOT NULL,
    json TEXT, -- NULL if they do not know of it
    x REAL, -- where they saw it
    y REAL,
    true_x REAL, -- where it is, unless it has been removed
    true_y REAL,
    PRIMARY KEY (world, explorer, until, layer, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX remembered_markers_by_marker ON remembered_markers (world, layer, id, explorer);
