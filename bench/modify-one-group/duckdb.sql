COPY (SELECT list(struct_pack(id := order_id, date := order_date)) AS orders,
             map_from_entries(list((order_id, status))) AS status
      FROM 'orders.csv') TO 'out/result.ndjson' (FORMAT json);
