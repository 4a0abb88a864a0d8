-- What players choose, whom they name in each season, and the places that they remember.

ALTER TABLE maps ADD COLUMN game TEXT; -- the first of the maps that share its players; NULL is itself

ALTER TABLE players ADD COLUMN hidden_by INTEGER NOT NULL DEFAULT 0; -- 1 their choice, 2 the game
ALTER TABLE players ADD COLUMN shares_land INTEGER NOT NULL DEFAULT 0;

-- Hashes of a forgotten player's id, and of where the game's files last had them.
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

-- Two players who name each other have a row each. It opens the moments whose id is above `since`.
CREATE TABLE alliances (
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    player TEXT NOT NULL,
    ally TEXT NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (world, player, ally)
) STRICT, WITHOUT ROWID;

-- Nothing tells in which season a list was pushed.
INSERT OR IGNORE INTO named_allies
SELECT worlds.id, players.id, 1, value, NULL
FROM players JOIN worlds ON map = game,
    json_each('[' || replace(json_quote(allies), ',', '","') || ']')
WHERE value != '';

INSERT OR IGNORE INTO named_allies
SELECT worlds.id, players.id, 0, value, parts.id
FROM players JOIN worlds ON map = game AND NOT is_archived
    JOIN sources ON sources.world = worlds.id
    JOIN parts ON source = sources.id AND parts.name LIKE '%players.xml' AND stamp,
    json_each('[' || replace(json_quote(file_allies), ',', '","') || ']')
WHERE value != '';

INSERT OR IGNORE INTO alliances
SELECT a.world, a.player, a.ally, (SELECT coalesce(max(id), 0) FROM moments)
FROM named_allies a JOIN named_allies b
    ON b.world = a.world AND b.player = a.ally AND b.ally = a.player
WHERE a.player != a.ally;

ALTER TABLE players DROP COLUMN allies;
ALTER TABLE players DROP COLUMN file_allies;

ALTER TABLE awaited_chunks ADD COLUMN source TEXT NOT NULL DEFAULT 'world'; -- the layer to copy
ALTER TABLE awaited_chunks ADD COLUMN expires INTEGER NOT NULL DEFAULT 0; -- seconds since 1970
ALTER TABLE awaited_chunks ADD COLUMN has_default_radius INTEGER NOT NULL DEFAULT 1;
UPDATE awaited_chunks SET expires = unixepoch() + 600;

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

CREATE INDEX floors ON layers (world) WHERE floor_low IS NOT NULL;

-- Past markers by place and time. A moment is 2^20 long, so that the tree divides by time first.
CREATE VIRTUAL TABLE past_marker_boxes USING rtree (number, west, east, south, north, first, last);

INSERT INTO past_marker_boxes
SELECT number, west, east, south, north, (min(since, until) + 0.5) * 1048576, (until + 0.5) * 1048576
FROM past_markers;

CREATE TRIGGER past_marker_box_added AFTER INSERT ON past_markers BEGIN
    INSERT INTO past_marker_boxes VALUES (new.number, new.west, new.east, new.south, new.north,
        (min(new.since, new.until) + 0.5) * 1048576, (new.until + 0.5) * 1048576);
END;

CREATE TRIGGER past_marker_box_removed AFTER DELETE ON past_markers BEGIN
    DELETE FROM past_marker_boxes WHERE number = old.number;
END;
