-- `game` is the id of a game's first map, and the pictures are PNGs.
CREATE TABLE branding (
    game TEXT PRIMARY KEY REFERENCES maps (id),
    fields TEXT NOT NULL,
    logo BLOB,
    favicon BLOB
) STRICT;
