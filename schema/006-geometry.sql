-- The heights and blocks of the content with the same id, if it has any. They lie apart, so that
-- reading colours costs no more.
CREATE TABLE geometry (
    id INTEGER PRIMARY KEY,
    heights BLOB NOT NULL,
    shell BLOB
) STRICT;
