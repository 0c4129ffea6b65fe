COPY (WITH g AS (SELECT order_id, year(ship_date) AS year, sum(quantity)::BIGINT AS units, max(price) AS dearest
                 FROM 'items.csv' GROUP BY ALL),
           y AS (SELECT order_id, list(struct_pack(year, units, dearest) ORDER BY units DESC, year) AS years
                 FROM g GROUP BY order_id)
      SELECT o.*, coalesce(years, []) AS years
      FROM 'orders.csv' o LEFT JOIN y USING (order_id)) TO 'out/result.ndjson' (FORMAT json);
