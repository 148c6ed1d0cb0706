-- Made by `sibila design`. Run it after USE.

-- == products_by_category (model.sql:43)
-- 1. Which values does the application know? category_id.
-- 2. Which of them lead to one partition? category_id.
-- 3. What order or range is needed inside it? By product_id ascending.
-- 4. What makes a row unique? product_id, as in products.
-- 5. Can the partition grow without a ceiling? No. A partition holds up to 4,000 rows, about 328 kB.
-- To ask it:
--   SELECT category, product_id, name, price FROM products_by_category WHERE category_id = ?;
--     with $1
--   Keep a row only if row.product_id is not null.
CREATE TABLE products_by_category (
  category_id int,
  product_id int,
  category text STATIC,
  name text,
  price decimal,
  PRIMARY KEY ((category_id), product_id)
) WITH CLUSTERING ORDER BY (product_id ASC);

-- == products_by_id (model.sql:48)
-- 1. Which values does the application know? product_id.
-- 2. Which of them lead to one partition? product_id.
-- 3. What order or range is needed inside it? None.
-- 4. What makes a row unique? product_id, as in products.
-- 5. Can the partition grow without a ceiling? No: it is one row.
-- To ask it:
--   SELECT name, price, category_id FROM products_by_id WHERE product_id = ?;
--     with $1
CREATE TABLE products_by_id (
  product_id int,
  name text,
  price decimal,
  category_id int,
  PRIMARY KEY ((product_id))
);

-- == price_history_by_product (model.sql:51)
-- 1. Which values does the application know? product_id.
-- 2. Which of them lead to one partition? product_id and a bucket of time.
-- 3. What order or range is needed inside it? A range of changed_at. By changed_at descending.
-- 4. What makes a row unique? product_id and changed_at, as in price_changes.
-- 5. Can the partition grow without a ceiling? Yes, by up to 12 rows a day. changed_at is cut into buckets
--    of 1 year, as coarse as fits. A partition holds up to 4,392 rows, about 123 kB.
-- To ask it:
--   For each at.bucket from floor($3, 1 year) to floor($2, 1 year):
--     SELECT changed_at, price FROM price_history_by_product WHERE product_id = ? AND bucket = ? AND changed_at >= ? AND changed_at <= ?;
--       with $1, at.bucket, $2, $3
CREATE TABLE price_history_by_product (
  product_id int,
  bucket date,
  changed_at timestamp,
  price decimal,
  PRIMARY KEY ((product_id, bucket), changed_at)
) WITH CLUSTERING ORDER BY (changed_at DESC);

-- == price_changes_by_day (model.sql:55)
-- 1. Which values does the application know? floor(changed_at, 1 day).
-- 2. Which of them lead to one partition? changed_at_day.
-- 3. What order or range is needed inside it? By changed_at ascending.
-- 4. What makes a row unique? product_id and changed_at, as in price_changes. The key adds product_id for
--    that.
-- 5. Can the partition grow without a ceiling? No. A partition holds up to 15,000 rows, about 480 kB.
-- To ask it:
--   SELECT changed_at, product_id, price FROM price_changes_by_day WHERE changed_at_day = ?;
--     with $1
-- sibila: ignore hot-partition (the volumes in the model show that its partitions fit)
CREATE TABLE price_changes_by_day (
  changed_at_day date,
  changed_at timestamp,
  product_id int,
  price decimal,
  PRIMARY KEY ((changed_at_day), changed_at, product_id)
) WITH CLUSTERING ORDER BY (changed_at ASC, product_id ASC);

-- == views_by_user (model.sql:58)
-- 1. Which values does the application know? user_id.
-- 2. Which of them lead to one partition? user_id.
-- 3. What order or range is needed inside it? By viewed_at descending.
-- 4. What makes a row unique? user_id, viewed_at and product_id, as in views. The key adds product_id for
--    that.
-- 5. Can the partition grow without a ceiling? No: up to 40 rows a day, kept for 90 days. A partition
--    holds up to 3,600 rows, about 252 kB.
-- To ask it:
--   SELECT viewed_at, name FROM views_by_user WHERE user_id = ? LIMIT 10;
--     with $1
CREATE TABLE views_by_user (
  user_id int,
  viewed_at timestamp,
  product_id int,
  name text,
  PRIMARY KEY ((user_id), viewed_at, product_id)
) WITH CLUSTERING ORDER BY (viewed_at DESC, product_id ASC)
  AND default_time_to_live = 7776000;

-- == views_by_day (model.sql:62)
-- 1. Which values does the application know? floor(viewed_at, 1 day).
-- 2. Which of them lead to one partition? viewed_at_day.
-- 3. What order or range is needed inside it? By viewed_at ascending.
-- 4. What makes a row unique? user_id, viewed_at and product_id, as in views. The key adds user_id and
--    product_id for that.
-- 5. Can the partition grow without a ceiling? No. A partition holds up to 60,000 rows, about 960 kB.
-- To ask it:
--   SELECT viewed_at, user_id, product_id FROM views_by_day WHERE viewed_at_day = ?;
--     with $1
-- sibila: ignore hot-partition (the volumes in the model show that its partitions fit)
CREATE TABLE views_by_day (
  viewed_at_day date,
  viewed_at timestamp,
  user_id int,
  product_id int,
  PRIMARY KEY ((viewed_at_day), viewed_at, user_id, product_id)
) WITH CLUSTERING ORDER BY (viewed_at ASC, user_id ASC, product_id ASC)
  AND default_time_to_live = 7776000;

-- == The write plan
-- `new` is the values being written, and `key` the primary key of a row that exists. floor(time, period)
--    is the start of the period that the time falls in.
-- The statements of a BATCH are atomic: all are applied or none. A COUNTER BATCH is not, and must not be
--    sent again. Nothing is atomic across steps.
-- The application keeps the constraints: unique values, foreign keys, checks and defaults. A change of
--    primary key is a DELETE and then an INSERT.

-- INSERT INTO categories: 1 write.
--   UPDATE products_by_category SET category = ? WHERE category_id = ?;
--     with new.title, new.category_id

-- UPDATE categories SET title: 1 write.
--   UPDATE products_by_category SET category = ? WHERE category_id = ?;
--     with new.title, key.category_id

-- DELETE FROM categories: 1 write.
--   DELETE category FROM products_by_category WHERE category_id = ?;
--     with key.category_id

-- INSERT INTO products: 2 writes.
--   BEGIN BATCH
--     INSERT INTO products_by_category (category_id, product_id, name, price) VALUES (?, ?, ?, ?);
--       with new.category_id, new.product_id, new.name, new.price
--     INSERT INTO products_by_id (product_id, name, price, category_id) VALUES (?, ?, ?, ?);
--       with new.product_id, new.name, new.price, new.category_id
--   APPLY BATCH;

-- UPDATE products SET price: 1 read and 2 writes.
--   Read old, and stop if there is none:
--     SELECT category_id FROM products_by_id WHERE product_id = ?;
--       with key.product_id
--   BEGIN BATCH
--     UPDATE products_by_category SET price = ? WHERE category_id = ? AND product_id = ?;
--       with new.price, old.category_id, key.product_id
--     UPDATE products_by_id SET price = ? WHERE product_id = ?;
--       with new.price, key.product_id
--   APPLY BATCH;

-- INSERT INTO price_changes: 2 writes.
--   BEGIN BATCH
--     INSERT INTO price_history_by_product (product_id, bucket, changed_at, price) VALUES (?, ?, ?, ?);
--       with new.product_id, floor(new.changed_at, 1 year), new.changed_at, new.price
--     INSERT INTO price_changes_by_day (changed_at_day, changed_at, product_id, price) VALUES (?, ?, ?, ?);
--       with floor(new.changed_at, 1 day), new.changed_at, new.product_id, new.price
--   APPLY BATCH;

-- INSERT INTO views: 1 read and 2 writes.
--   Read products:
--     SELECT name FROM products_by_id WHERE product_id = ?;
--       with new.product_id
--   BEGIN BATCH
--     INSERT INTO views_by_user (user_id, viewed_at, product_id, name) VALUES (?, ?, ?, ?);
--       with new.user_id, new.viewed_at, new.product_id, products.name
--     INSERT INTO views_by_day (viewed_at_day, viewed_at, user_id, product_id) VALUES (?, ?, ?, ?);
--       with floor(new.viewed_at, 1 day), new.viewed_at, new.user_id, new.product_id
--   APPLY BATCH;

-- == Findings
-- model.sql:22: note: price_changes: changed_at: CQL keeps milliseconds, so rows whose keys differ by less
--    become one.
-- model.sql:33: note: views: viewed_at: CQL keeps milliseconds, so rows whose keys differ by less become
--    one.
