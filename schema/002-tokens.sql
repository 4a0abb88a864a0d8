-- Access tokens, and values of the store as a whole.

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE, -- BLAKE2b-256 of the secret
    may_write INTEGER NOT NULL,
    map TEXT NOT NULL REFERENCES maps (id),
    layers TEXT NOT NULL, -- patterns, with commas between them
    name TEXT,
    created INTEGER NOT NULL, -- microseconds since 1970, as is the next
    expires INTEGER NOT NULL
) STRICT;

CREATE INDEX tokens_by_expiry ON tokens (expires);

CREATE TABLE properties (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- The operator's link is derived from the admin token. With this, it is no help in guessing that.
INSERT INTO properties VALUES ('salt', hex(randomblob(16)));
