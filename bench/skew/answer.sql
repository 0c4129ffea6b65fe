SELECT count(*), sum(hash(order_id, note, list_sort(items)))
FROM read_ndjson('out/result.ndjson', maximum_object_size = 1000000000, columns = {
    order_id: 'BIGINT', note: 'VARCHAR', items: 'STRUCT(item_id BIGINT, part VARCHAR, price DOUBLE, comment VARCHAR)[]'});
