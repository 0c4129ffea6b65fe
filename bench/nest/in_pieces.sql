-- documents.sql has nested the same tables already, some customers at a time.
COPY (SELECT json FROM read_ndjson_objects('docs.ndjson')) TO 'out/result.ndjson'
    (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '|');
