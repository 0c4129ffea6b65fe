SELECT count(*), sum(hash(json_extract_string(json, ['id', 'title', 'field_5', 'field_62', 'field_119']))),
       sum(len(list_filter(json_keys(json), lambda key: key != 'title')))
FROM read_ndjson_objects('out/result.ndjson');
