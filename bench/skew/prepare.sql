-- The first order has a third of all items.
COPY (SELECT * REPLACE (CASE WHEN item_id % 3 = 0 THEN 1 ELSE order_id END AS order_id) FROM 'items.csv')
    TO 'skewed_items.csv';
