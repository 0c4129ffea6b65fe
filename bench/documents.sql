-- The nested documents of the customers from `first` to `last`. DuckDB cannot spill lists, so it makes them in pieces.
CREATE TABLE customers AS FROM 'customers.csv' WHERE customer_id BETWEEN getvariable('first') AND getvariable('last');
CREATE TABLE orders AS FROM 'orders.csv' SEMI JOIN customers USING (customer_id);
COPY (WITH i AS (SELECT order_id, sum(quantity * price::DECIMAL(10, 2)) AS total,
                        list_sort(list(struct_pack(item_id, part, quantity, price, ship_date, comment))) AS items
                 FROM 'items.csv' SEMI JOIN orders USING (order_id) GROUP BY order_id),
           o AS (SELECT customer_id, list_sort(list(struct_pack(order_id, order_date, status, note,
                                                                items := coalesce(items, []), total))) AS orders
                 FROM orders LEFT JOIN i USING (order_id) GROUP BY customer_id)
      SELECT customer_id, name, struct_pack(street, city) AS address, segment, coalesce(orders, []) AS orders
      FROM customers LEFT JOIN o USING (customer_id) ORDER BY customer_id) TO '/dev/stdout' (FORMAT json);
