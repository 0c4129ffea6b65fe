COPY (WITH i AS (SELECT order_id, list(struct_pack(item_id, part, quantity, price, ship_date, comment)) AS items
                 FROM 'skewed_items.csv' GROUP BY order_id)
      SELECT o.*, coalesce(items, []) AS items
      FROM 'orders.csv' o LEFT JOIN i USING (order_id)) TO 'out/result.ndjson' (FORMAT json);
