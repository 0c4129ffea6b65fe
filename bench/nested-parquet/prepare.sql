COPY (FROM 'docs.ndjson') TO 'docs.parquet' (ROW_GROUP_SIZE 10000);
