-- What the shop asks of the tables in dump.sql.

-- name: product
SELECT name, price, category_id FROM products WHERE product_id = $1;

-- name: products_by_category
SELECT c.title AS category, p.product_id, p.name, p.price
FROM products p JOIN categories c USING (category_id)
WHERE category_id = $1 ORDER BY p.name;

-- name: price_history
SELECT changed_at, price FROM price_changes
WHERE product_id = $1 AND changed_at BETWEEN $2 AND $3 ORDER BY changed_at DESC;

-- name: sales_by_customer
SELECT sold_at, name, amount FROM sales JOIN products USING (product_id)
WHERE customer_id = $1 ORDER BY sold_at DESC LIMIT 10;

-- name: revenue_by_day
SELECT category_id, count(*) AS sales, sum(amount) AS revenue FROM sales JOIN products USING (product_id)
WHERE (sold_at AT TIME ZONE 'America/Lima')::date = $1 GROUP BY category_id;

-- Two of its changes. Every other has its one statement in the design too.

-- name: rename_product
UPDATE products SET name = $2 WHERE product_id = $1;

-- name: change_price
UPDATE products SET price = $3 WHERE product_id = $1 AND price = $2;
