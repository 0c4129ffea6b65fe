CREATE TABLE book AS
FROM read_json('out/result.ndjson', maximum_object_size = 500000000,
               columns = {orders: 'STRUCT(id BIGINT, date DATE)[]', status: 'MAP(VARCHAR, VARCHAR)'});
SELECT count(*), sum(hash(o.id, o.date)) FROM (SELECT unnest(orders) AS o FROM book);
SELECT count(*), sum(hash(e.key, e.value)) FROM (SELECT unnest(map_entries(status)) AS e FROM book);
