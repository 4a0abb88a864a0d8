-- What a part wants to remember from one reading to the next.

ALTER TABLE parts ADD COLUMN memo BLOB;
