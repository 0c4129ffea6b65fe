SELECT count(*), sum(len(orders)), sum(hash("@customer_id"::BIGINT, name, address, segment)) FROM 'out/result.ndjson';
SELECT count(*), sum(hash(o."@order_id"::BIGINT, o.order_date, o.status, o.note, o.total::DECIMAL(18, 2), i."@item_id"::BIGINT,
                          i.part, i.quantity::BIGINT, i.price::DECIMAL(18, 2), i.ship_date, i.comment))
FROM (SELECT o, unnest(o.items) AS i FROM (SELECT unnest(orders) AS o FROM 'out/result.ndjson'));
