-- Made by `sibila design --views`. Run it after USE.

CREATE TABLE categories (
  category_id int,
  title text,
  PRIMARY KEY ((category_id))
);

CREATE TABLE price_changes (
  product_id int,
  changed_at timestamp,
  price decimal,
  PRIMARY KEY ((product_id, changed_at))
);

-- == product (queries.sql:4)
-- 1. Which values does the application know? product_id.
-- 2. Which of them lead to one partition? product_id.
-- 3. What order or range is needed inside it? None.
-- 4. What makes a row unique? product_id, as in products.
-- 5. Can the partition grow without a ceiling? No: it is one row.
-- To ask it:
--   SELECT name, price, category_id FROM products WHERE product_id = ?;
--     with $1
CREATE TABLE products (
  product_id int,
  category_id int,
  name text,
  price decimal,
  PRIMARY KEY ((product_id))
);

CREATE TABLE sales (
  sale_id bigint,
  customer_id int,
  product_id int,
  sold_at timestamp,
  amount decimal,
  PRIMARY KEY ((sale_id))
);

-- == products_by_category (queries.sql:7)
-- 1. Which values does the application know? category_id.
-- 2. Which of them lead to one partition? category_id.
-- 3. What order or range is needed inside it? By name ascending.
-- 4. What makes a row unique? product_id, as in products. The key adds product_id for that.
-- 5. Can the partition grow without a ceiling? No. A partition holds up to 4,000 rows, about 528 kB.
-- To ask it:
--   SELECT category, product_id, name, price FROM products_by_category WHERE category_id = ?;
--     with $1
-- sibila: ignore sibila-only (it was designed with --views)
CREATE MATERIALIZED VIEW products_by_category AS
  SELECT p.category_id, p.name, p.product_id, c.title AS category, p.price
  FROM products p
  JOIN categories c ON c.category_id = p.category_id
  PRIMARY KEY ((category_id), name, product_id)
  WITH CLUSTERING ORDER BY (name ASC, product_id ASC);

-- == price_history (queries.sql:12)
-- 1. Which values does the application know? product_id.
-- 2. Which of them lead to one partition? product_id and a bucket of time.
-- 3. What order or range is needed inside it? A range of changed_at. By changed_at descending.
-- 4. What makes a row unique? product_id and changed_at, as in price_changes.
-- 5. Can the partition grow without a ceiling? Yes, by up to 12 rows a day. changed_at is cut into buckets
--    of 1 year, as coarse as fits. A partition holds up to 4,392 rows, about 123 kB.
-- To ask it:
--   For each at.bucket from floor($3, 1 year) to floor($2, 1 year):
--     SELECT changed_at, price FROM price_history WHERE product_id = ? AND bucket = ? AND changed_at >= ? AND changed_at <= ?;
--       with $1, at.bucket, $2, $3
-- sibila: ignore sibila-only (it was designed with --views)
CREATE MATERIALIZED VIEW price_history AS
  SELECT product_id, time_bucket(day_in_zone(changed_at, 'UTC'), 1y) AS bucket, changed_at, price
  FROM price_changes
  PRIMARY KEY ((product_id, bucket), changed_at)
  WITH CLUSTERING ORDER BY (changed_at DESC);

-- == sales_by_customer (queries.sql:16)
-- 1. Which values does the application know? customer_id.
-- 2. Which of them lead to one partition? customer_id.
-- 3. What order or range is needed inside it? By sold_at descending.
-- 4. What makes a row unique? sale_id, as in sales. The key adds sale_id for that.
-- 5. Can the partition grow without a ceiling? No. A partition holds up to 5,000 rows, about 470 kB.
-- To ask it:
--   SELECT sold_at, name, amount FROM sales_by_customer WHERE customer_id = ? LIMIT 10;
--     with $1
-- sibila: ignore sibila-only (it was designed with --views)
CREATE MATERIALIZED VIEW sales_by_customer AS
  SELECT s.customer_id, s.sold_at, s.sale_id, p.name, s.amount
  FROM sales s
  JOIN products p ON p.product_id = s.product_id
  PRIMARY KEY ((customer_id), sold_at, sale_id)
  WITH CLUSTERING ORDER BY (sold_at DESC, sale_id ASC);

-- == revenue_by_day (queries.sql:20)
-- 1. Which values does the application know? floor(sold_at, 1 day in America/Lima).
-- 2. Which of them lead to one partition? sold_at_day.
-- 3. What order or range is needed inside it? None.
-- 4. What makes a row unique? Its group: the key is all that is grouped by.
-- 5. Can the partition grow without a ceiling? No. A partition holds up to 20,000 rows, about 720 kB.
-- To ask it:
--   SELECT category_id, sales, revenue FROM revenue_by_day WHERE sold_at_day = ?;
--     with $1
--   revenue is null if row.sales = 0, else row.revenue.
-- sibila: ignore sibila-only, hot-partition (it was designed with --views; the volumes in the model show that its partitions fit)
CREATE MATERIALIZED VIEW revenue_by_day AS
  SELECT day_in_zone(s.sold_at, 'America/Lima') AS sold_at_day, p.category_id, count(*) AS sales,
    sum(s.amount) AS revenue
  FROM sales s
  JOIN products p ON p.product_id = s.product_id
  GROUP BY sold_at_day, category_id
  PRIMARY KEY ((sold_at_day), category_id)
  WITH CLUSTERING ORDER BY (category_id ASC);

-- == Procedures
-- Each does what its SQL does, with its conditions and the table's constraints. Use it for that statement,
--    and not the write plan below, which checks nothing. A value must already fit its SQL type.
-- Write at QUORUM or LOCAL_QUORUM. To start again, wait a moment at random first, and give up with an
--    error after some seconds. If a statement with IF times out, its outcome is not known, as with a lost
--    COMMIT. After one is applied, see the rest through.

-- rename_product (queries.sql:26):
--   If $1 is null, stop: no row has changed.
--   Let new have name = $2.
--   If new.name is null:
--     Read old at SERIAL:
--       SELECT product_id FROM products WHERE product_id = ?;
--         with $1
--     If old.product_id is null, stop: no row has changed.
--     Fail: a column that is NOT NULL would be null (23502).
--   UPDATE products SET name = ? WHERE product_id = ? IF EXISTS;
--     with new.name, $1
--   If that is not applied:
--     Stop: no row has changed.
--   Stop: one row has changed.

-- change_price (queries.sql:29):
--   If $1 is null or $2 is null, stop: no row has changed.
--   Let new have price = round($3, 2).
--   If new.price is null:
--     Read old at SERIAL:
--       SELECT product_id, price FROM products WHERE product_id = ?;
--         with $1
--     If not (old.product_id is not null and old.price = $2), stop: no row has changed.
--     Fail: a column that is NOT NULL would be null (23502).
--   UPDATE products SET price = ? WHERE product_id = ? IF price = ?;
--     with new.price, $1, $2
--   If that is not applied:
--     Stop: no row has changed.
--   Stop: one row has changed.

-- == The write plan
-- Each row that changes is one statement, and the database keeps the views. `new` is the values being
--    written, and `key` the primary key of a row that exists. An UPDATE may set fewer of its columns.
-- These check nothing: an INSERT replaces a row with the same key, and an UPDATE makes one that is
--    missing. For a write that keeps its conditions and constraints, give its SQL as input.

-- INSERT INTO categories: 1 write.
--   INSERT INTO categories (category_id, title) VALUES (?, ?);
--     with new.category_id, new.title

-- UPDATE categories SET title: 1 write.
--   UPDATE categories SET title = ? WHERE category_id = ?;
--     with new.title, key.category_id

-- DELETE FROM categories: 1 write.
--   DELETE FROM categories WHERE category_id = ?;
--     with key.category_id

-- INSERT INTO price_changes: 1 write.
--   INSERT INTO price_changes (product_id, changed_at, price) VALUES (?, ?, ?);
--     with new.product_id, new.changed_at, new.price

-- INSERT INTO products: 1 write.
--   INSERT INTO products (product_id, category_id, name, price) VALUES (?, ?, ?, ?);
--     with new.product_id, new.category_id, new.name, new.price

-- UPDATE products SET category_id: 1 write.
--   UPDATE products SET category_id = ? WHERE product_id = ?;
--     with new.category_id, key.product_id

-- UPDATE products SET name, price: 1 write.
--   UPDATE products SET name = ?, price = ? WHERE product_id = ?;
--     with new.name, new.price, key.product_id

-- DELETE FROM products: 1 write.
--   DELETE FROM products WHERE product_id = ?;
--     with key.product_id

-- INSERT INTO sales: 1 write.
--   INSERT INTO sales (sale_id, customer_id, product_id, sold_at, amount) VALUES (?, ?, ?, ?, ?);
--     with new.sale_id, new.customer_id, new.product_id, new.sold_at, new.amount

-- UPDATE sales SET product_id: 1 write.
--   UPDATE sales SET product_id = ? WHERE sale_id = ?;
--     with new.product_id, key.sale_id

-- UPDATE sales SET customer_id, sold_at, amount: 1 write.
--   UPDATE sales SET customer_id = ?, sold_at = ?, amount = ? WHERE sale_id = ?;
--     with new.customer_id, new.sold_at, new.amount, key.sale_id

-- DELETE FROM sales: 1 write.
--   DELETE FROM sales WHERE sale_id = ?;
--     with key.sale_id

-- == Findings
-- dump.sql:46: note: price_changes: changed_at: CQL keeps milliseconds, so rows whose keys differ by less
--    become one.
-- dump.sql:46: note: price_changes: One statement does not keep the reference to products.
-- dump.sql:65: note: products: One statement does not keep the reference to categories.
-- dump.sql:85: note: sales: One statement does not keep the reference to products.
-- Passed over, as having no bearing on rows (settings, owners, grants, sequences, plain indexes):
--    dump.sql:10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 21, 23.
