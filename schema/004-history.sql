-- Pages stored once, history, the properties of layers, and archived worlds.
-- core/store/pages/upgrade.c then moves the rows of format_3_pages, and drops that table.

ALTER TABLE pages RENAME TO format_3_pages;

-- The bytes of a page.
CREATE TABLE contents (
    id INTEGER PRIMARY KEY,
    data BLOB NOT NULL
) STRICT;

-- How many rows of pages and of past_pages name a content. Without a row here it is 1 and 0.
CREATE TABLE content_counts (
    id INTEGER PRIMARY KEY,
    present INTEGER NOT NULL,
    past INTEGER NOT NULL
) STRICT;

-- The content of 64x64 pixels of one level of a layer.
-- Here and below, a row shows in the moments whose id is above `since`, and at most `until`.
CREATE TABLE pages (
    key INTEGER PRIMARY KEY,
    slot INTEGER NOT NULL,
    gaps INTEGER NOT NULL, -- at level 0, a bit for each of the 16 chunks that it lacks
    since INTEGER NOT NULL
) STRICT;

CREATE TABLE past_pages (
    key INTEGER NOT NULL,
    until INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    gaps INTEGER NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (key, until)
) STRICT, WITHOUT ROWID;

CREATE INDEX past_pages_by_end ON past_pages (until);

-- Ids are never reused, and within a world they rise with time.
-- A deleted moment keeps its row until nothing ends in it.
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

ALTER TABLE worlds ADD COLUMN last_moment INTEGER NOT NULL DEFAULT 0;
ALTER TABLE worlds ADD COLUMN has_changed INTEGER NOT NULL DEFAULT 0; -- since its last moment
ALTER TABLE worlds ADD COLUMN is_archived INTEGER NOT NULL DEFAULT 0; -- so no source fills it

UPDATE worlds SET
    is_archived = id < (SELECT max(id) FROM worlds AS other WHERE other.map = worlds.map),
    has_changed = id IN (SELECT world FROM layers WHERE chunks UNION SELECT world FROM markers);

ALTER TABLE layers ADD COLUMN own_title TEXT; -- a client's, which wins over a source's
ALTER TABLE layers ADD COLUMN reduce TEXT; -- 'pick' or 'mean'; NULL is 'pick' until one is chosen
ALTER TABLE layers ADD COLUMN floor_low REAL;
ALTER TABLE layers ADD COLUMN floor_high REAL;
-- After a change of `reduce`, the coarse pages after this key are still to be rebuilt. 1 is all.
ALTER TABLE layers ADD COLUMN rebuild_after INTEGER NOT NULL DEFAULT 0;
-- A deleted layer keeps its row, and so its id, for as long as a moment shows it.
ALTER TABLE layers ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;

UPDATE layers SET reduce = 'mean', rebuild_after = 1
WHERE (world, name) IN (SELECT world, layer FROM sources WHERE kind = 'picture');

-- A world's layers as they were in a moment.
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

ALTER TABLE markers ADD COLUMN since INTEGER NOT NULL DEFAULT 0;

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
    UNIQUE (world, layer, id, until)
) STRICT;

CREATE INDEX past_markers_by_end ON past_markers (until);

CREATE TRIGGER marker_kept BEFORE DELETE ON markers BEGIN
    INSERT INTO past_markers
    SELECT NULL, old.world, old.layer, old.id, old.group_name, old.search_text, old.targets, old.x,
        old.y, old.min_distance, old.max_distance, old.west, old.south, old.east, old.north,
        old.json, old.since, last_moment
    FROM worlds WHERE id = old.world AND last_moment > old.since;
END;

-- What history costs: the contents that only the past names, and about what its rows take.
CREATE TABLE history_size (bytes INTEGER NOT NULL) STRICT;
INSERT INTO history_size VALUES (0);

CREATE TRIGGER past_marker_added AFTER INSERT ON past_markers BEGIN
    UPDATE history_size SET bytes = bytes + 160 + length(new.json);
END;

CREATE TRIGGER past_marker_removed AFTER DELETE ON past_markers BEGIN
    UPDATE history_size SET bytes = bytes - 160 - length(old.json);
END;

-- For telling a wipe: the most chunks that a source's layer has had, and a stamp of the settings
-- that they were drawn with.
ALTER TABLE sources ADD COLUMN peak INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN settings INTEGER NOT NULL DEFAULT 0;

UPDATE sources SET peak = coalesce(
    (SELECT chunks FROM layers WHERE world = sources.world AND name = sources.layer), 0);

ALTER TABLE parts RENAME COLUMN memo TO fingerprints;
