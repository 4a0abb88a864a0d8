-- Each moment has a row for each layer, which history_size counts too.

CREATE TRIGGER past_layer_added AFTER INSERT ON past_layers BEGIN
    UPDATE history_size SET bytes = bytes + 48 + length(CAST(coalesce(new.title, '') AS BLOB));
END;

CREATE TRIGGER past_layer_changed AFTER UPDATE OF title ON past_layers BEGIN
    UPDATE history_size SET bytes = bytes + length(CAST(coalesce(new.title, '') AS BLOB))
        - length(CAST(coalesce(old.title, '') AS BLOB));
END;

CREATE TRIGGER past_layer_removed AFTER DELETE ON past_layers BEGIN
    UPDATE history_size SET bytes = bytes - 48 - length(CAST(coalesce(old.title, '') AS BLOB));
END;

UPDATE history_size SET bytes = bytes + (
    SELECT coalesce(sum(48 + length(CAST(coalesce(title, '') AS BLOB))), 0) FROM past_layers);
