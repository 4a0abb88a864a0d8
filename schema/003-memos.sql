-- What a part wants to remember from one reading to the next. See core/source/source.h.

ALTER TABLE parts ADD COLUMN memo BLOB;
