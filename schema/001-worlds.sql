-- Maps, their worlds, and the pixels and markers of each layer.

CREATE TABLE maps (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    current_world INTEGER
) STRICT;

-- Ids are never reused, so a map's highest is its newest world.
-- A world without a map is being deleted.
CREATE TABLE worlds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    map TEXT REFERENCES maps (id),
    content_key TEXT NOT NULL,
    scale REAL NOT NULL,
    created INTEGER NOT NULL DEFAULT (unixepoch()),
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
    UNIQUE (world, name)
) STRICT;

-- 64x64 pixels of one level.
CREATE TABLE pages (
    key INTEGER PRIMARY KEY,
    data BLOB NOT NULL
) STRICT;

-- The sources that have filled a world.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    path TEXT NOT NULL,
    layer TEXT NOT NULL,
    kind TEXT NOT NULL,
    is_paused INTEGER NOT NULL DEFAULT 0,
    UNIQUE (world, path, layer)
) STRICT;

-- What has been read of a source: a row per file or other part.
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
    given INTEGER NOT NULL DEFAULT 0,
    held INTEGER NOT NULL DEFAULT 0,
    digest INTEGER NOT NULL DEFAULT 0,
    positions BLOB, -- of the given chunks: zstd of the differences between sorted 64-bit numbers
    UNIQUE (source, name)
) STRICT;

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
    UNIQUE (world, layer, id)
) STRICT;

CREATE INDEX markers_by_part ON markers (part) WHERE part IS NOT NULL;

CREATE VIRTUAL TABLE marker_boxes USING rtree (number, west, east, south, north);

CREATE TRIGGER marker_added AFTER INSERT ON markers BEGIN
    INSERT INTO marker_boxes VALUES (new.number, new.west, new.east, new.south, new.north);
END;

CREATE TRIGGER marker_removed AFTER DELETE ON markers BEGIN
    DELETE FROM marker_boxes WHERE number = old.number;
END;
