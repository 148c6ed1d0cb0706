-- Write times, TTLs, and which of two versions wins.
CREATE TABLE t (k int, c int, v text, w int, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'new') USING TIMESTAMP 20;
INSERT INTO t (k, c, v, w) VALUES (1, 1, 'old', 1) USING TIMESTAMP 10;
UPDATE t USING TIMESTAMP 20 SET v = 'z' WHERE k = 1 AND c = 1;
UPDATE t USING TIMESTAMP 20 SET v = 'a' WHERE k = 1 AND c = 1;
SELECT v, writetime(v), w, writetime(w), maxwritetime(w), ttl(v) FROM t;
--> v text | writetime(v) bigint | w int | writetime(w) bigint | maxwritetime(w) bigint | ttl(v) int
--> 'z' | 20 | 1 | 10 | 10 | null
UPDATE t USING TIMESTAMP 20 AND TTL 100 SET v = 'b' WHERE k = 1 AND c = 1;
UPDATE t USING TTL 50 AND TIMESTAMP 20 SET v = 'c' WHERE k = 1 AND c = 1;
SELECT v, ttl(v) FROM t;
--> v text | ttl(v) int
--> 'b' | 100
DELETE v FROM t USING TIMESTAMP 20 WHERE k = 1 AND c = 1;
SELECT * FROM t;
--> k int | c int | v text | w int
--> 1 | 1 | null | 1
DELETE FROM t USING TIMESTAMP 15 WHERE k = 1 AND c = 1;
SELECT * FROM t;
--> k int | c int | v text | w int
--> 1 | 1 | null | null
DELETE FROM t USING TIMESTAMP 20 WHERE k = 1;
SELECT * FROM t;
--> k int | c int | v text | w int

-- A deletion hides what arrives after it, if that is no newer.
INSERT INTO t (k, c, v) VALUES (1, 2, 'late') USING TIMESTAMP 20;
INSERT INTO t (k, c, v) VALUES (1, 3, 'newer') USING TIMESTAMP 21;
DELETE FROM t USING TIMESTAMP 30 WHERE k = 1 AND c > 3 AND c <= 6;
INSERT INTO t (k, c, v) VALUES (1, 6, 'late') USING TIMESTAMP 30;
INSERT INTO t (k, c, v) VALUES (1, 7, 'outside') USING TIMESTAMP 30;
INSERT INTO t (k, c, v) VALUES (2, 1, 'negative') USING TIMESTAMP -5;
SELECT c, v, writetime(v) FROM t;
--> c int | v text | writetime(v) bigint
--> 3 | 'newer' | 21
--> 7 | 'outside' | 30
--> 1 | 'negative' | -5

-- Expiry.
TRUNCATE t;
INSERT INTO t (k, c, v) VALUES (1, 1, 'a') USING TTL 10 AND TIMESTAMP 50;
INSERT INTO t (k, c, v) VALUES (1, 2, 'a') USING TTL 10;
UPDATE t SET w = 1 WHERE k = 1 AND c = 2;
INSERT INTO t (k, c) VALUES (1, 3);
UPDATE t USING TTL 10 SET v = 'a' WHERE k = 1 AND c = 3;
--! sleep 9
SELECT c, v, ttl(v), w, ttl(w) FROM t;
--> c int | v text | ttl(v) int | w int | ttl(w) int
--> 1 | 'a' | 1 | null | null
--> 2 | 'a' | 1 | 1 | null
--> 3 | 'a' | 1 | null | null
--! sleep 1
SELECT c, v, ttl(v), w, ttl(w) FROM t;
--> c int | v text | ttl(v) int | w int | ttl(w) int
--> 2 | null | null | 1 | null
--> 3 | null | null | null | null
-- An expired cell still hides an older one.
INSERT INTO t (k, c, v) VALUES (1, 1, 'older') USING TIMESTAMP 40;
SELECT c, v FROM t;
--> c int | v text
--> 2 | null
--> 3 | null

CREATE TABLE d (k int PRIMARY KEY, v int) WITH default_time_to_live = 100;
INSERT INTO d (k, v) VALUES (1, 1);
INSERT INTO d (k, v) VALUES (2, 1) USING TTL 0;
INSERT INTO d (k, v) VALUES (3, 1) USING TTL 5;
--! bind unset, unset
INSERT INTO d (k, v) VALUES (4, 1) USING TTL ? AND TIMESTAMP ?;
--! bind null
INSERT INTO d (k, v) VALUES (5, 1) USING TTL ?;
ALTER TABLE d WITH default_time_to_live = 200;
INSERT INTO d (k, v) VALUES (6, 1);
SELECT k, ttl(v) FROM d;
--> k int | ttl(v) int
--> 5 | null
--> 1 | 100
--> 2 | null
--> 4 | 100
--> 6 | 200
--> 3 | 5
--! sleep 100
SELECT k, ttl(v) FROM d;
--> k int | ttl(v) int
--> 5 | null
--> 2 | null
--> 6 | 100

INSERT INTO d (k) VALUES (1) USING TTL -1;
--> error Invalid: A TTL must be greater or equal to 0, but was -1
INSERT INTO d (k) VALUES (1) USING TTL 630720001;
--> error Invalid: ttl is too large. requested (630720001) maximum (630720000)
INSERT INTO d (k) VALUES (1) USING TTL 'a';
--> error Syntax: line 1:39 no viable alternative at input 'a' (...VALUES (1) USING TTL [']...)
INSERT INTO d (k) VALUES (1) USING TTL 3000000000;
--> error Invalid: Unable to make int from '3000000000'
INSERT INTO d (k) VALUES (1) USING TIMESTAMP -9223372036854775808;
--> error Invalid: Out of bound timestamp, must be in [-9223372036854775807, 9223372036854775807]
INSERT INTO d (k) VALUES (1) USING TIMESTAMP 1.5;
--> error Syntax: line 1:45 no viable alternative at input '1.5' (...VALUES (1) USING TIMESTAMP [1.5]...)
--! bind null
INSERT INTO d (k) VALUES (1) USING TIMESTAMP ?;
--> error Invalid: Invalid null value of timestamp
SELECT writetime(k) FROM d;
--> error Invalid: Cannot use selection function writetime on PRIMARY KEY part k
SELECT ttl(k) FROM d;
--> error Invalid: Cannot use selection function ttl on PRIMARY KEY part k
SELECT maxwritetime(k) FROM d;
--> error Invalid: Cannot use selection function maxwritetime on PRIMARY KEY part k
SELECT ttl(missing) FROM d;
--> error Invalid: Undefined column name missing in table write_times.d
