-- Each document has about 20 of 120 texts, with escapes and non-ASCII letters.
COPY (SELECT to_json(map_from_entries(list_prepend(
                 ('id', order_id::VARCHAR),
                 [('field_' || k, ['Zoë said "' || note || '"', '東京\' || note, note || chr(10) || 'Ελλάδα', note][k % 4 + 1])
                  FOR k IN range(120) IF hash(order_id, k) % 6 = 0])))
      FROM 'orders.csv' WHERE order_id % 4 = 0) TO 'sparse.ndjson'
    (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '|');
