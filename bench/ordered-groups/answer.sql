SELECT count(*), sum(hash(order_id, note, years)) FROM 'out/result.ndjson';
