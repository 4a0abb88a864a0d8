-- Every claim that a player has ever owned in a world. The marker itself says whether they do at a
-- given time, so rows are only added.
CREATE TABLE claim_owners (
    world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE,
    owner TEXT NOT NULL,
    marker TEXT NOT NULL,
    PRIMARY KEY (world, owner, marker)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER claim_added AFTER INSERT ON markers
WHEN new.layer = 'claims' AND json_valid(new.json) BEGIN
    INSERT INTO claim_owners
    SELECT new.world, value, new.id FROM json_each(new.json, '$.data.owner_ids') WHERE type = 'text'
    ON CONFLICT DO NOTHING;
END;
