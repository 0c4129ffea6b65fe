-- As text, since columns would turn the absent members into nulls.
COPY (SELECT json_merge_patch(json, json_object('title', upper(coalesce(t[1], t[2], t[3]))))
      FROM (SELECT json, json_extract_string(json, ['field_0', 'field_1', 'field_2']) AS t
            FROM read_ndjson_objects('sparse.ndjson'))) TO 'out/result.ndjson'
    (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '|');
