-- A small shop. Each table is named after the question that it answers, and its key is the answer's address.
CREATE KEYSPACE IF NOT EXISTS tienda
  WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1};
USE tienda;

-- What is in a category, cheapest first?
CREATE TABLE IF NOT EXISTS productos_por_categoria (
  categoria text, precio decimal, sku text, nombre text, etiquetas set<text>,
  PRIMARY KEY ((categoria), precio, sku)
);
INSERT INTO productos_por_categoria (categoria, precio, sku, nombre, etiquetas)
  VALUES ('despensa', 14.50, 'ACE-500', 'Aceitunas de botija, 500 g', {'local', 'sin gluten'});
INSERT INTO productos_por_categoria (categoria, precio, sku, nombre, etiquetas)
  VALUES ('despensa', 38.90, 'OLI-750', 'Aceite de oliva, 750 ml', {'local'});
INSERT INTO productos_por_categoria (categoria, precio, sku, nombre, etiquetas)
  VALUES ('despensa', 4.20, 'ORE-100', 'Orégano seco, 100 g', {'local', 'orgánico'});
INSERT INTO productos_por_categoria (categoria, precio, sku, nombre)
  VALUES ('electrónica', 459.00, 'EST-001', 'Estación meteorológica');
INSERT INTO productos_por_categoria (categoria, precio, sku, nombre)
  VALUES ('electrónica', 35.00, 'TER-002', 'Termómetro con higrómetro');

-- What has a customer ordered, newest first? The name is stored once for the partition.
CREATE TABLE IF NOT EXISTS pedidos_por_cliente (
  cliente_id text, fecha timestamp, pedido int, cliente text STATIC, unidades map<text, int>, total decimal,
  PRIMARY KEY ((cliente_id), fecha, pedido)
) WITH CLUSTERING ORDER BY (fecha DESC, pedido ASC);
INSERT INTO pedidos_por_cliente (cliente_id, fecha, pedido, cliente, unidades, total)
  VALUES ('C-1', '2026-11-02 10:15-0500', 1001, 'Bodega Central', {'ACE-500': 2, 'ORE-100': 1}, 33.20);
INSERT INTO pedidos_por_cliente (cliente_id, fecha, pedido, unidades, total)
  VALUES ('C-1', '2026-11-20 18:40-0500', 1003, {'OLI-750': 1}, 38.90);
INSERT INTO pedidos_por_cliente (cliente_id, fecha, pedido, cliente, unidades, total)
  VALUES ('C-2', '2026-11-09 09:05-0500', 1002, 'Huerto del Valle', {'EST-001': 1}, 459.00);

-- How many of a product have been sold?
CREATE TABLE IF NOT EXISTS ventas_por_producto (sku text PRIMARY KEY, unidades counter);
UPDATE ventas_por_producto SET unidades = unidades + 2 WHERE sku = 'ACE-500';
UPDATE ventas_por_producto SET unidades = unidades + 1 WHERE sku IN ('ORE-100', 'OLI-750', 'EST-001');
