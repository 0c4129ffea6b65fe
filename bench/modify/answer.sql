SELECT count(*), count(DISTINCT order_id), sum(hash(order_id, i.part, i.quantity, i.price::DECIMAL(18, 2)))
FROM (SELECT order_id, unnest(items) AS i FROM 'out/result.ndjson');
