COPY (SELECT order_id, list(struct_pack(part, quantity, price)) AS items FROM 'items.csv' GROUP BY order_id)
TO 'out/result.ndjson' (FORMAT json);
