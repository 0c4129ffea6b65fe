SELECT count(*), count(DISTINCT order_id),
       sum(hash(order_id, i.item_id, i.part, i.quantity, i.price::DECIMAL(18, 2), i.ship_date, i.comment))
FROM (SELECT order_id, unnest(items) AS i FROM 'out/result.ndjson');
