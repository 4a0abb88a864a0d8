-- Players, their tokens, and the land that they have seen before the game saved it.

-- `game` is the id of the first of the maps that share players. Allies are ids with commas between.
CREATE TABLE players (
    game TEXT NOT NULL REFERENCES maps (id),
    id TEXT NOT NULL,
    name TEXT,
    allies TEXT NOT NULL DEFAULT '',      -- as the game has pushed them
    file_allies TEXT NOT NULL DEFAULT '', -- as its files name them
    PRIMARY KEY (game, id)
) STRICT, WITHOUT ROWID;

-- `place` is a page's path, and `chunks` a mask of its 16.
CREATE TABLE awaited_chunks (
    world INTEGER NOT NULL,
    place INTEGER NOT NULL,
    layer INTEGER NOT NULL REFERENCES layers ON DELETE CASCADE,
    chunks INTEGER NOT NULL,
    PRIMARY KEY (world, place, layer)
) STRICT, WITHOUT ROWID;

ALTER TABLE tokens ADD COLUMN role TEXT NOT NULL DEFAULT 'read';
ALTER TABLE tokens ADD COLUMN player TEXT;
UPDATE tokens SET role = 'write' WHERE may_write;
ALTER TABLE tokens DROP COLUMN may_write;

CREATE INDEX tokens_by_player ON tokens (map, player, created) WHERE player IS NOT NULL;

CREATE INDEX discoverable_markers ON markers (world, layer, id) WHERE targets & 8;
CREATE INDEX discoverable_past_markers ON past_markers (world, layer, id) WHERE targets & 8;

-- A minimap holds these on its rim however far they are, so it cannot find them by their place.
CREATE INDEX edge_markers ON markers (world, layer, id) WHERE instr(json, '"edge":true');

-- The style in which a world of blocks is drawn. All the sources of a layer have the same.
ALTER TABLE sources ADD COLUMN style TEXT;
UPDATE sources SET style = 'classic'
WHERE kind IN ('minecraft', 'luanti') AND id IN (SELECT source FROM parts);
