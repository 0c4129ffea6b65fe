SELECT count(*), sum(hash(customer_id, name, address, open_orders)) FROM 'out/result.parquet';
