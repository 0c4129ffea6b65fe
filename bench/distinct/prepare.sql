COPY (SELECT quantity, part FROM 'items.csv') TO 'shipments.parquet';
