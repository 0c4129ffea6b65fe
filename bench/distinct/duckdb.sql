COPY (SELECT quantity, count(DISTINCT part) AS parts FROM 'shipments.parquet' GROUP BY quantity) TO 'out/result.csv';
