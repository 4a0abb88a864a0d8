-- A marker's flags get columns of their own.

DROP INDEX discoverable_markers;
DROP INDEX discoverable_past_markers;
DROP INDEX edge_markers;
DROP TRIGGER marker_kept;

ALTER TABLE markers ADD COLUMN is_discoverable INTEGER NOT NULL DEFAULT 0;
ALTER TABLE markers ADD COLUMN is_edge INTEGER NOT NULL DEFAULT 0;
ALTER TABLE past_markers ADD COLUMN is_discoverable INTEGER NOT NULL DEFAULT 0;
ALTER TABLE past_markers ADD COLUMN is_edge INTEGER NOT NULL DEFAULT 0;

UPDATE markers
SET is_discoverable = targets > 7, targets = targets & 7, is_edge = json ->> 'edge' IS 1
WHERE targets > 7 OR instr(json, '"edge":true');
UPDATE past_markers
SET is_discoverable = targets > 7, targets = targets & 7, is_edge = json ->> 'edge' IS 1
WHERE targets > 7 OR instr(json, '"edge":true');

CREATE INDEX discoverable_markers ON markers (world, layer, id) WHERE is_discoverable;
CREATE INDEX discoverable_past_markers ON past_markers (world, layer, id) WHERE is_discoverable;
CREATE INDEX edge_markers ON markers (world, layer, id) WHERE is_edge;

CREATE TRIGGER marker_kept BEFORE DELETE ON markers BEGIN
    INSERT INTO past_markers
    SELECT NULL, old.world, old.layer, old.id, old.group_name, old.search_text, old.targets, old.x,
        old.y, old.min_distance, old.max_distance, old.west, old.south, old.east, old.north,
        old.json, old.since, last_moment, old.is_discoverable, old.is_edge
    FROM worlds WHERE id = old.world AND last_moment > old.since;
END;
