-- Orders and items whose key is two texts.
CREATE MACRO keyed(name) AS TABLE
    SELECT 'branch-' || order_id % 97 AS branch, 'order/' || md5((order_id // 97)::VARCHAR)[:12] AS reference,
           * EXCLUDE (order_id)
    FROM query_table(name);
COPY (FROM keyed('orders.csv')) TO 'text_orders.csv';
COPY (FROM keyed('items.csv')) TO 'text_items.csv';
