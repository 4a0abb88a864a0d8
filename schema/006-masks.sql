-- The sides are in world units, and a crop hides what is outside them.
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
