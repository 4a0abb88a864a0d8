-- A source's record says who its world is.

ALTER TABLE sources RENAME COLUMN is_paused TO pause;
ALTER TABLE sources RENAME COLUMN peak TO paused_stamp;
ALTER TABLE sources RENAME COLUMN settings TO options;
UPDATE sources SET paused_stamp = 0, options = 0;
ALTER TABLE sources ADD COLUMN identity TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD COLUMN former_identity TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD COLUMN clock INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN standing INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN loss_moment INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN last_change INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN given_options TEXT; -- the JSON of which `options` is a stamp
ALTER TABLE sources ADD COLUMN warning TEXT;
ALTER TABLE sources ADD COLUMN title TEXT;
ALTER TABLE sources ADD COLUMN floor_low REAL;
ALTER TABLE sources ADD COLUMN floor_high REAL;

UPDATE sources SET warning = (SELECT value FROM properties WHERE name = 'warning_of_source_' || id);
UPDATE sources SET (title, floor_low, floor_high) = (
    SELECT layers.title, iif(value LIKE 'floor %', layers.floor_low, NULL),
        iif(value LIKE 'floor %', layers.floor_high, NULL)
    FROM layers, properties
    WHERE layers.world = sources.world AND layers.name = sources.layer
        AND properties.name = 'labels_of_source_' || sources.id);
DELETE FROM properties WHERE name GLOB 'warning_of_source_*' OR name GLOB 'labels_of_source_*';

ALTER TABLE parts RENAME COLUMN digest TO saved_at;
ALTER TABLE parts RENAME COLUMN given TO is_gone;
UPDATE parts SET saved_at = 0, is_gone = is_gone > 0 AND stamp = 0 AND held = 0, positions = NULL;
UPDATE parts SET held = 1 WHERE held = 0;
ALTER TABLE parts DROP COLUMN positions;
ALTER TABLE parts ADD COLUMN roster INTEGER NOT NULL DEFAULT 0;
ALTER TABLE parts ADD COLUMN kept_in INTEGER NOT NULL DEFAULT 0; -- the moment that has its land

-- The season that sources filled before this one, to which undoing it goes back.
ALTER TABLE worlds ADD COLUMN previous INTEGER NOT NULL DEFAULT 0;
