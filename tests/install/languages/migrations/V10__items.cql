CREATE TABLE shop.items (id int PRIMARY KEY, name text);
