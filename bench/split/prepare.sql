-- The documents, wrapped as one.
COPY (SELECT json FROM read_ndjson_objects('docs.ndjson')) TO 'docs.json'
    (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '|', NEW_LINE ',', PREFIX '{"customers":[', SUFFIX ']}');
