-- A shop, as a relational database would hold it.

-- rows: 300
CREATE TABLE categories (
  category_id int PRIMARY KEY,
  title text NOT NULL
);

-- rows: 250000
-- rows: 4000 per category_id
-- writes: insert, update price
CREATE TABLE products (
  product_id int PRIMARY KEY,
  category_id int NOT NULL REFERENCES categories,
  name text NOT NULL,
  price numeric(9, 2) NOT NULL
);

-- rate: 12/day per product_id
-- rate: 15000/day
-- writes: insert
CREATE TABLE price_changes (
  product_id int REFERENCES products,
  changed_at timestamptz,
  price numeric(9, 2) NOT NULL,
  PRIMARY KEY (product_id, changed_at)
);

-- rate: 40/day per user_id
-- rate: 60000/day
-- keep: 90 days
-- writes: insert
CREATE TABLE views (
  user_id int,
  viewed_at timestamptz,
  product_id int REFERENCES products,
  PRIMARY KEY (user_id, viewed_at, product_id)
);

-- The six questions that it asks.

-- name: products_by_category
SELECT c.title AS category, p.product_id, p.name, p.price
FROM categories c JOIN products p ON p.category_id = c.category_id
WHERE c.category_id = $1 ORDER BY p.product_id;

-- name: products_by_id
SELECT name, price, category_id FROM products WHERE product_id = $1;

-- name: price_history_by_product
SELECT changed_at, price FROM price_changes
WHERE product_id = $1 AND changed_at BETWEEN $2 AND $3 ORDER BY changed_at DESC;

-- name: price_changes_by_day
SELECT changed_at, product_id, price FROM price_changes WHERE changed_at::date = $1 ORDER BY changed_at;

-- name: views_by_user
SELECT viewed_at, name FROM views JOIN products USING (product_id)
WHERE user_id = $1 ORDER BY viewed_at DESC LIMIT 10;

-- name: views_by_day
SELECT viewed_at, user_id, product_id FROM views WHERE viewed_at::date = $1 ORDER BY viewed_at;
