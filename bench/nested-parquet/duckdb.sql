COPY (SELECT customer_id, name, address, list_filter(orders, lambda o: o.status = 'O') AS open_orders FROM 'docs.parquet')
    TO 'out/result.parquet';
