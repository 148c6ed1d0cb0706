-- ORDER BY ... ANN OF. No two rows are equally near to a query, since ties have no fixed order.
CREATE TABLE items (id int PRIMARY KEY, v vector<float, 3>, kind text, price int, tags set<text>, about map<text, text>, note text);
CREATE INDEX items_v ON items (v) USING 'sai';
CREATE INDEX ON items (kind) USING 'sai';
CREATE INDEX ON items (price) USING 'sai';
CREATE INDEX ON items (tags) USING 'sai';
CREATE INDEX ON items (entries(about)) USING 'sai';
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 3;
--> id int
INSERT INTO items (id, v, kind, price, tags, about) VALUES (1, [1, 0, 0], 'cup', 10, {'red'}, {'by': 'a'});
INSERT INTO items (id, v, kind, price, tags, about) VALUES (2, [4, 1, 0], 'pot', 20, {'red', 'big'}, {'by': 'b'});
INSERT INTO items (id, v, kind, price, tags, about) VALUES (3, [1, 1, 0], 'cup', 30, {'big'}, {'by': 'a'});
INSERT INTO items (id, v, kind, price) VALUES (4, [1, 3, 1], 'pot', 40);
INSERT INTO items (id, v, kind, price) VALUES (5, [-2, 0, 1], 'cup', 50);
INSERT INTO items (id, kind, price) VALUES (6, 'cup', 60);
SELECT id, v FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 3;
--> id int | v VectorType(FloatType , 3)
--> 1 | [1.0, 0.0, 0.0]
--> 2 | [4.0, 1.0, 0.0]
--> 3 | [1.0, 1.0, 0.0]
SELECT id FROM items ORDER BY v ANN OF [0, 1, 0.1] ASC LIMIT 1000;
--> id int
--> 4
--> 3
--> 2
--> 5
--> 1
SELECT * FROM items ORDER BY v ANN OF [-1, 0, 0] LIMIT 2;
--> id int | about map<text, text> | kind text | note text | price int | tags set<text> | v VectorType(FloatType , 3)
--> 5 | null | 'cup' | null | 50 | null | [-2.0, 0.0, 1.0]
--> 4 | null | 'pot' | null | 40 | null | [1.0, 3.0, 1.0]
SELECT JSON id, kind FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 2;
--> [json] text
--> '{"id": 1, "kind": "cup"}'
--> '{"id": 2, "kind": "pot"}'
SELECT id, similarity_cosine(v, [1, 0, 0]) AS score FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 1;
--> id int | score float
--> 1 | 1.0
SELECT id FROM items ORDER BY v ANN OF (vector<float, 3>) [1, 0, 0] LIMIT 2;
--> id int
--> 1
--> 2
--! bind 0x3f8000003f80000000000000, 2
SELECT id FROM items ORDER BY v ANN OF ? LIMIT ?;
--> id int
--> 3
--> 2
--! prepare
SELECT id, similarity_cosine(v, ?) FROM items WHERE kind = ? ORDER BY v ANN OF ? LIMIT ?;
--> markers [selection] VectorType(FloatType , 3) | kind text | v VectorType(FloatType , 3) | [limit] int; key []
--> id int | system.similarity_cosine(v, ?) float
--! prepare
SELECT id FROM items WHERE id = :id ORDER BY v ANN OF :near LIMIT :most;
--> markers id int | near VectorType(FloatType , 3) | most int; key [0]
--> id int
-- Filters.
SELECT id FROM items WHERE kind = 'pot' ORDER BY v ANN OF [0, 1, 0] LIMIT 5;
--> id int
--> 4
--> 2
SELECT id FROM items WHERE price > 10 AND price <= 40 ORDER BY v ANN OF [1, 0, 0] LIMIT 2;
--> id int
--> 2
--> 3
SELECT id FROM items WHERE kind = 'cup' AND price > 10 ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> id int
--> 3
--> 5
SELECT id FROM items WHERE tags CONTAINS 'big' ORDER BY v ANN OF [0, 1, 0] LIMIT 5;
--> id int
--> 3
--> 2
SELECT id FROM items WHERE about['by'] = 'a' ORDER BY v ANN OF [0, 1, 0] LIMIT 5;
--> id int
--> 3
--> 1
SELECT id FROM items WHERE kind = 'lid' ORDER BY v ANN OF [0, 1, 0] LIMIT 5;
--> id int
SELECT id FROM items WHERE id = 4 ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> id int
--> 4
SELECT id FROM items WHERE id = 6 ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> id int
SELECT id FROM items WHERE token(id) > 0 ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> id int
--> 3
SELECT id FROM items WHERE token(id) <= 0 AND kind = 'cup' ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> id int
--> 1
--> 5
SELECT id FROM items WHERE id IN (1, 2) ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> error Invalid: Select on indexed columns and with IN clause for the PRIMARY KEY are not supported
SELECT id FROM items WHERE id > 1 ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT id FROM items WHERE id > 1 ORDER BY v ANN OF [1, 0, 0] LIMIT 5 ALLOW FILTERING;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT id FROM items WHERE note = 'x' ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT id FROM items WHERE note = 'x' ORDER BY v ANN OF [1, 0, 0] LIMIT 5 ALLOW FILTERING;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT id FROM items WHERE id = 1 AND note = 'x' ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT id FROM items WHERE id = 1 AND note = 'x' ORDER BY v ANN OF [1, 0, 0] LIMIT 5 ALLOW FILTERING;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT id FROM items WHERE kind > 'd' ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT id FROM items WHERE kind IN ('pot', 'lid') ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT id FROM items WHERE v = [1, 0, 0];
--> error Invalid: Vector indexes only support ANN queries
SELECT id FROM items WHERE v = [1, 0, 0] ALLOW FILTERING;
--> error Invalid: Vector indexes only support ANN queries
SELECT id FROM items WHERE v = [1, 0, 0] ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> error Invalid: v cannot be restricted by more than one relation if it includes an Equal
-- Updates and deletions.
UPDATE items SET v = [0, 0, 1] WHERE id = 1;
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 2;
--> id int
--> 2
--> 3
SELECT id FROM items ORDER BY v ANN OF [0, 0, 1] LIMIT 2;
--> id int
--> 1
--> 5
DELETE FROM items WHERE id = 2;
DELETE v FROM items WHERE id = 3;
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> id int
--> 4
--> 1
--> 5
UPDATE items SET v = [9, 0, 1] WHERE id = 6;
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 2;
--> id int
--> 6
--> 4
-- What a query may not have.
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0];
--> error Invalid: Top-K queries must have a limit specified and the limit must be less than the query page size
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 1001;
--> error Invalid: Use of ANN OF in an ORDER BY clause requires a LIMIT that is not greater than 1000. LIMIT was 1001
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 0;
--> error Invalid: LIMIT must be strictly positive
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] DESC LIMIT 1;
--> error Invalid: Descending ANN ordering is not supported
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] PER PARTITION LIMIT 1 LIMIT 1;
--> error Invalid: Top-K queries do not support per-partition limits
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0], id LIMIT 1;
--> error Invalid: ANN ordering does not support any other ordering
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0], v ANN OF [0, 1, 0] LIMIT 1;
--> error Invalid: Cannot specify more than one ANN ordering
SELECT count(*) FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 1;
--> error Invalid: Top-K queries can not be run with aggregation
SELECT id FROM items GROUP BY id ORDER BY v ANN OF [1, 0, 0] LIMIT 1;
--> error Invalid: Top-K queries can not be run with aggregation
SELECT DISTINCT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 1;
--> error Invalid: SELECT DISTINCT with WHERE clause only supports restriction by partition key and/or static columns.
SELECT id FROM items ORDER BY v ANN OF [1, 0] LIMIT 1;
--> error Invalid: Invalid vector literal for v of type vector<float, 3>; expected 3 elements, but given 2
SELECT id FROM items ORDER BY v ANN OF 'near' LIMIT 1;
--> error Invalid: Invalid STRING constant (near) for "v" of type vector<float, 3>
SELECT id FROM items ORDER BY v ANN OF null LIMIT 1;
--> error Invalid: Unsupported null value for column v
SELECT id FROM items ORDER BY price ANN OF 1 LIMIT 1;
--> error Invalid: ANN ordering is only supported on float vector indexes
SELECT id FROM items ORDER BY price ANN OF [1, 0, 0] LIMIT 1;
--> error Invalid: Unexpected receiver type 'int'; only list and vector are expected
SELECT id FROM items ORDER BY nothing ANN OF [1, 0, 0] LIMIT 1;
--> error Invalid: Undefined column name nothing in table vector_search.items
--! bind unset
SELECT id FROM items ORDER BY v ANN OF ? LIMIT 1;
--> error Invalid: Unsupported unset value for column v
--! bind 0x3f800000
SELECT id FROM items ORDER BY v ANN OF ? LIMIT 1;
--> error Invalid: Not enough bytes to read a vector<float, 3>
--! bind unset
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT ?;
--> error Invalid: Top-K queries must have a limit specified and the limit must be less than the query page size
--! consistency SERIAL
SELECT id FROM items WHERE id = 1 ORDER BY v ANN OF [1, 0, 0] LIMIT 1;
--> error Invalid: Top-K queries can only be run with consistency level ONE/LOCAL_ONE. Consistency level SERIAL was used.
TRUNCATE items;
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> id int
DROP INDEX items_v;
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> error Invalid: ANN ordering by vector requires the column to be indexed
-- An index over rows that are there passes over the vectors that it cannot hold.
INSERT INTO items (id, v) VALUES (1, [0, 0, 0]);
INSERT INTO items (id, v) VALUES (2, [1, 2, 3]);
INSERT INTO items (id, v) VALUES (3, [NaN, 2, 3]);
CREATE CUSTOM INDEX items_v ON items (v) USING 'StorageAttachedIndex';
SELECT id FROM items ORDER BY v ANN OF [1, 0, 0] LIMIT 5;
--> id int
--> 2
-- The three similarities order the same rows differently.
CREATE TABLE three (k int, c int, d int, a vector<float, 2>, b vector<float, 2>, e vector<float, 2>, PRIMARY KEY (k, c, d));
CREATE INDEX three_a ON three (a) USING 'sai' WITH OPTIONS = {'similarity_function': 'COSINE'};
CREATE INDEX three_b ON three (b) USING 'sai' WITH OPTIONS = {'similarity_function': 'dot_product', 'optimize_for': 'recall'};
CREATE INDEX three_e ON three (e) USING 'sai' WITH OPTIONS = {'similarity_function': 'Euclidean', 'optimize_for': 'LATENCY'};
INSERT INTO three (k, c, d, a, b, e) VALUES (1, 1, 0, [0.1, 0], [0.1, 0], [0.1, 0]);
INSERT INTO three (k, c, d, a, b, e) VALUES (1, 2, 1, [0.8, 0.3], [0.8, 0.3], [0.8, 0.3]);
INSERT INTO three (k, c, d, a, b, e) VALUES (1, 3, 0, [3, 4], [3, 4], [3, 4]);
INSERT INTO three (k, c, d, a, b, e) VALUES (2, 1, 0, [0.5, 0.9], [0.5, 0.9], [0.5, 0.9]);
INSERT INTO three (k, c, d, b, e) VALUES (2, 2, 0, [0, 0], [0, 0]);
SELECT k, c FROM three ORDER BY a ANN OF [1, 0] LIMIT 9;
--> k int | c int
--> 1 | 1
--> 1 | 2
--> 1 | 3
--> 2 | 1
SELECT k, c FROM three ORDER BY b ANN OF [1, 0] LIMIT 9;
--> k int | c int
--> 1 | 3
--> 1 | 2
--> 2 | 1
--> 1 | 1
--> 2 | 2
SELECT k, c FROM three ORDER BY e ANN OF [1, 0] LIMIT 9;
--> k int | c int
--> 1 | 2
--> 1 | 1
--> 2 | 2
--> 2 | 1
--> 1 | 3
SELECT k, c FROM three ORDER BY e ANN OF [0, 0] LIMIT 2;
--> k int | c int
--> 2 | 2
--> 1 | 1
SELECT k, c FROM three WHERE k = 1 ORDER BY e ANN OF [3, 3] LIMIT 9;
--> k int | c int
--> 1 | 3
--> 1 | 2
--> 1 | 1
SELECT k, c FROM three WHERE k = 1 AND c >= 2 ORDER BY a ANN OF [1, 0] LIMIT 9;
--> k int | c int
--> 1 | 2
--> 1 | 3
SELECT k, c FROM three WHERE k = 1 AND c = 2 AND d = 1 ORDER BY a ANN OF [1, 0] LIMIT 9;
--> k int | c int
--> 1 | 2
SELECT k, c FROM three WHERE k = 1 AND c IN (1, 3) ORDER BY e ANN OF [3, 3] LIMIT 9;
--> k int | c int
--> 1 | 3
--> 1 | 1
SELECT k, c FROM three WHERE k = 1 AND d = 1 ORDER BY a ANN OF [1, 0] LIMIT 9;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT k, c FROM three WHERE k = 1 AND d = 1 ORDER BY a ANN OF [1, 0] LIMIT 9 ALLOW FILTERING;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT k, c FROM three WHERE c = 1 ORDER BY a ANN OF [1, 0] LIMIT 9;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT k, c FROM three WHERE c = 1 ORDER BY a ANN OF [1, 0] LIMIT 9 ALLOW FILTERING;
--> error Invalid: ANN ordering by vector requires all restricted column(s) to be indexed
SELECT k, c FROM three ORDER BY a ANN OF [1, 0], b ANN OF [1, 0] LIMIT 9;
--> error Invalid: Cannot specify more than one ANN ordering
CREATE INDEX ON three (d) USING 'sai';
SELECT k, c FROM three WHERE d = 0 ORDER BY e ANN OF [1, 0] LIMIT 3;
--> k int | c int
--> 1 | 1
--> 2 | 2
--> 2 | 1
DELETE FROM three WHERE k = 1 AND c < 3;
SELECT k, c FROM three ORDER BY a ANN OF [1, 0] LIMIT 9;
--> k int | c int
--> 1 | 3
--> 2 | 1
ALTER TABLE three DROP a;
--> error Invalid: Cannot drop column a because it has dependent secondary indexes (three_a)
-- Other places for a vector.
CREATE TABLE shared (k int, c int, s vector<float, 2> static, PRIMARY KEY (k, c));
CREATE INDEX ON shared (s) USING 'sai';
INSERT INTO shared (k, c, s) VALUES (1, 1, [1, 0]);
INSERT INTO shared (k, c, s) VALUES (2, 1, [0, 1]);
SELECT k, c FROM shared ORDER BY s ANN OF [1, 3] LIMIT 5;
--> k int | c int
--> 2 | 1
--> 1 | 1
CREATE TABLE keyed (k int, v vector<float, 2>, PRIMARY KEY (k, v));
CREATE INDEX ON keyed (v) USING 'sai';
INSERT INTO keyed (k, v) VALUES (1, [1, 0]);
INSERT INTO keyed (k, v) VALUES (1, [0, 1]);
SELECT v FROM keyed ORDER BY v ANN OF [3, 1] LIMIT 5;
--> v VectorType(FloatType , 2)
--> [1.0, 0.0]
--> [0.0, 1.0]
SELECT v FROM keyed WHERE k = 1 AND v = [0, 1];
--> v VectorType(FloatType , 2)
--> [0.0, 1.0]
-- What an index may not have.
CREATE TABLE odd (k int PRIMARY KEY, one vector<float, 1>, ints vector<int, 2>, v vector<float, 2>, w vector<float, 2>, n int);
CREATE INDEX ON odd (one) USING 'sai';
--> error Invalid: Cosine similarity is not supported for single-dimension vectors
CREATE INDEX ON odd (one) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'};
CREATE INDEX ON odd (ints) USING 'sai';
--> error Invalid: SAI ANN indexes are only allowed on vector columns with float elements
CREATE INDEX ON odd (v) USING 'sai' WITH OPTIONS = {'similarity_function': 'manhattan'};
--> error Invalid: Similarity function MANHATTAN was not recognized for index null. Valid values are: EUCLIDEAN, DOT_PRODUCT, COSINE
CREATE INDEX ON odd (v) USING 'sai' WITH OPTIONS = {'optimize_for': 'size'};
--> error Invalid: optimize_for 'SIZE' was not recognized for index null. Valid values are: LATENCY, RECALL
CREATE INDEX ON odd (v) USING 'sai' WITH OPTIONS = {'maximum_node_connections': 32};
--> error Invalid: Maximum node connections cannot be set without enabling SAI_VECTOR_ALLOW_CUSTOM_PARAMETERS
CREATE INDEX ON odd (v) USING 'sai' WITH OPTIONS = {'construction_beam_width': 200};
--> error Invalid: Construction beam width cannot be set without enabling SAI_VECTOR_ALLOW_CUSTOM_PARAMETERS
CREATE INDEX ON odd (v) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
--> error Invalid: CQL type vector<float, 2> cannot be analyzed.
CREATE INDEX ON odd (v) USING 'sai' WITH OPTIONS = {'source_model': 'bert'};
--> error Configuration: Properties specified [source_model] are not understood by StorageAttachedIndex
CREATE INDEX ON odd (n) USING 'sai' WITH OPTIONS = {'similarity_function': 'cosine'};
--> error Invalid: CQL type int cannot have vector options
SELECT k FROM odd ORDER BY ints ANN OF [1, 2] LIMIT 1;
--> error Invalid: ANN ordering is only supported on float vector indexes
SELECT k FROM odd ORDER BY v ANN OF [1, 2] LIMIT 1;
--> error Invalid: ANN ordering by vector requires the column to be indexed
CREATE INDEX ON odd (v) USING 'sai';
CREATE INDEX ON odd (n);
INSERT INTO odd (k, v, w, n) VALUES (1, [1, 0], [1, 0], 1);
INSERT INTO odd (k, v, w, n) VALUES (2, [1, 1], [1, 1], 2);
SELECT k FROM odd WHERE n = 2 ORDER BY v ANN OF [1, 0] LIMIT 5;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
CREATE INDEX ON odd (w);
SELECT k FROM odd ORDER BY w ANN OF [1, 2] LIMIT 1;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
