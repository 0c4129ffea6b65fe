COPY (WITH i AS (SELECT branch, reference, list(struct_pack(item_id, part, quantity, price, ship_date, comment)) AS items
                 FROM 'text_items.csv' GROUP BY ALL)
      SELECT o.*, coalesce(items, []) AS items
      FROM 'text_orders.csv' o LEFT JOIN i USING (branch, reference)) TO 'out/result.ndjson' (FORMAT json);
