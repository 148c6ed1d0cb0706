-- What the data layers of applications send.
CREATE TYPE money (amount decimal, "Currency" text);
CREATE TABLE orders (shop text, at timeuuid, line int, total frozen<money>, open money, qty smallint, price decimal, rate float, big varint, paid boolean, due date, slot time, seen timestamp, ip inet, note text, tags set<text>, attrs map<int, text>, pair tuple<int, text>, wait duration, owner text STATIC, PRIMARY KEY (shop, at, line)) WITH CLUSTERING ORDER BY (at DESC, line ASC);
INSERT INTO orders (shop, at, line, total, qty, price, rate, paid, due, slot, seen, ip, note, tags, owner) VALUES ('s', min_timeuuid('2025-03-01 10:00Z'), 1, {amount: 9.90, "Currency": 'EUR'}, 2, 4.95, 0.1, true, '2025-03-09', '10:00:00', '2025-03-01T10:00:00.123+00:00', '::ffff:10.0.0.1', 'First', {'a', 'b'}, 'ann');
INSERT INTO orders (shop, at, line, qty, price, rate, paid, due, seen, ip, note, tags) VALUES ('s', min_timeuuid('2025-03-02 11:30Z'), 1, 3, 1E+2, 0.2, FALSE, '2025-04-01', 1740915000000, '2001:DB8:0:0:0:0:0:1', '', {'b'});
INSERT INTO orders (shop, at, line, qty, price, ip) VALUES ('s', min_timeuuid('2025-03-02 11:30Z'), 2, 1, 0.00, '10.0.0.2');
SELECT line, ip, to_json(ip), cast(ip AS text), to_json(price), cast(price AS text) FROM orders;
--> line int | ip inet | system.to_json(ip) text | cast(ip as text) text | system.to_json(price) text | cast(price as text) text
--> 1 | 2001:db8::1 | '"2001:db8:0:0:0:0:0:1"' | '2001:db8:0:0:0:0:0:1' | '1E+2' | '1E+2'
--> 2 | 10.0.0.2 | '"10.0.0.2"' | '10.0.0.2' | '0.00' | '0.00'
--> 1 | 10.0.0.1 | '"10.0.0.1"' | '10.0.0.1' | '4.95' | '4.95'
SELECT sum(price * qty), avg(price), sum(total.amount), max(due), min(seen), max(paid), max(ip), max(note) FROM orders WHERE shop = 's';
--> system.sum(price * qty) decimal | system.avg(price) decimal | system.sum(total.amount) decimal | system.max(due) date | system.min(seen) timestamp | system.max(paid) boolean | system.max(ip) inet | system.max(note) text
--> 309.900 | 34.98 | 9.90 | 2025-04-01 | 2025-03-01T10:00:00.123Z | true | 2001:db8::1 | 'First'
SELECT max(tags), min(total), count(tags), count(total.amount), max(pair) FROM orders;
--> system.max(tags) set<text> | system.min(total) money | system.count(tags) bigint | system.count(total.amount) bigint | system.max(pair) tuple<int, text>
--> {'b'} | {amount: 9.90, Currency: 'EUR'} | 2 | 1 | null
SELECT max(wait) FROM orders;
--> system.max(wait) duration
--> null
SELECT to_date(at), count(*) FROM orders WHERE shop = 's' GROUP BY to_date(at);
--> system.to_date(at) date | count bigint
--> 2025-03-02 | 2
--> 2025-03-01 | 1
SELECT floor(at, 1d), sum(qty) FROM orders WHERE shop = 's' GROUP BY floor(at, 1d);
--> system.floor(at, 1d) timestamp | system.sum(qty) smallint
--> 2025-03-02T00:00:00.000Z | 4
--> 2025-03-01T00:00:00.000Z | 2
SELECT floor(at, 1d) AS day, sum(qty) FROM orders WHERE shop = 's' GROUP BY day;
--> error Invalid: Undefined column name day in table workloads.orders
SELECT floor(at, 1d), sum(qty) FROM orders WHERE shop = 's' GROUP BY shop, floor(at, 1d) ORDER BY at ASC LIMIT 1;
--> system.floor(at, 1d) timestamp | system.sum(qty) smallint
--> 2025-03-01T00:00:00.000Z | 2
SELECT count(*) FROM orders WHERE shop = 's' GROUP BY to_timestamp(at);
--> count bigint
--> 2
--> 1
--! prepare
SELECT floor(at, ?, ?), count(*) FROM orders WHERE shop = ? GROUP BY floor(at, ?, ?);
--> markers [selection] duration | [selection] timestamp | shop text | [selection] duration | [selection] timestamp; key [2]
--> system.floor(at, ?, ?) timestamp | count bigint
--! prepare
SELECT line FROM orders WHERE shop = ? AND at > maxTimeuuid(?) AND at < minTimeuuid(?);
--> markers shop text | arg0(system.maxtimeuuid) timestamp | arg0(system.mintimeuuid) timestamp; key [0]
--> line int
--! prepare
SELECT line FROM orders WHERE shop = :"Shop" AND at >= min_timeuuid(:since) LIMIT :limit_;
--> markers Shop text | since timestamp | limit_ int; key [0]
--> line int
--! prepare
SELECT line FROM orders WHERE shop = :shop AND at >= :from AND at <= :to;
--> error Syntax: line 1:54 no viable alternative at input 'from' (...:shop AND at >= :[from]...)
--! prepare
SELECT line FROM orders WHERE shop = :key AND seen > :t AND seen < :t ALLOW FILTERING;
--> markers key text | t timestamp | t timestamp; key [0]
--> line int
--! prepare
SELECT line FROM orders WHERE shop = ? AND seen > ? - 1d ALLOW FILTERING;
--> markers shop text | arg0(system._substract) timestamp; key [0]
--> line int
--! prepare
SELECT line FROM orders WHERE shop = ? AND seen > currentTimestamp() - ? ALLOW FILTERING;
--> error Invalid: Ambiguous '-' operation with args currenttimestamp() and ?: use type hint to disambiguate, example '(int) ?'
--! prepare
SELECT line FROM orders WHERE shop = ? AND due = toDate(?) ALLOW FILTERING;
--> error Invalid: Ambiguous call to function todate (can be matched by following signatures: system.todate : (timeuuid) -> date, system.todate : (timestamp) -> date): use type casts to disambiguate
--! prepare
UPDATE orders SET seen = toTimestamp(?) WHERE shop = ? AND at = ? AND line = ?;
--> error Invalid: Ambiguous call to function totimestamp (can be matched by following signatures: system.totimestamp : (timeuuid) -> timestamp, system.totimestamp : (date) -> timestamp): use type casts to disambiguate
--! prepare
UPDATE orders SET seen = toUnixTimestamp(now()), tags = tags + {?}, attrs = attrs - {?} WHERE shop = ? AND at = now() AND line = ?;
--> error Invalid: Invalid set literal for tags: bind variables are not supported inside collection literals
--! prepare
UPDATE orders SET total = fromJson(?), note = cast(? AS text) WHERE shop = ? AND at = ? AND line = ?;
--> error Invalid: Ambiguous call to function system.cast_as_text (can be matched by following signatures: system.cast_as_text : (double) -> text, system.cast_as_text : (decimal) -> text, system.cast_as_text : (counter) -> text, system.cast_as_text : (ascii) -> text, system.cast_as_text : (timeuuid) -> text, system.cast_as_text : (bigint) -> text, system.cast_as_text : (uuid) -> text, system.cast_as_text : (int) -> text, system.cast_as_text : (inet) -> text, system.cast_as_text : (time) -> text, system.cast_as_text : (float) -> text, system.cast_as_text : (varint) -> text, system.cast_as_text : (date) -> text, system.cast_as_text : (smallint) -> text, system.cast_as_text : (tinyint) -> text, system.cast_as_text : (timestamp) -> text, system.cast_as_text : (boolean) -> text): use type casts to disambiguate
--! prepare
UPDATE orders SET total = fromJson(:t), qty = -? WHERE shop = ? AND at = ? AND line = ?;
--> markers t text | arg0(system._negate) smallint | shop text | at timeuuid | line int; key [2]
--! prepare
UPDATE orders SET qty = ? WHERE shop = ? AND at = ? AND line = ? IF qty IN (?, ?) AND tags = ? AND open."Currency" IN ?;
--> markers qty smallint | shop text | at timeuuid | line int | qty smallint | qty smallint | tags set<text> | in(open.Currency) list<text>; key [1]
--! prepare
INSERT INTO orders JSON :doc DEFAULT UNSET IF NOT EXISTS USING TTL :ttl;
--> markers doc text | ttl int; key []
--! prepare
SELECT line * ?, price + ? FROM orders;
--> error Invalid: Ambiguous '*' operation with args line and ?: use type hint to disambiguate, example '(int) ?'
--! prepare
DESCRIBE TABLE orders;
--> markers ; key []
--! bind 's', 1740900000000L
SELECT line FROM orders WHERE shop = ? AND at > maxTimeuuid(?);
--> line int
--> 1
--> 2
--! bind 's', null
SELECT line FROM orders WHERE shop = ? AND at > maxTimeuuid(?);
--> line int
--! bind 's', unset
SELECT line FROM orders WHERE shop = ? LIMIT ?;
--> line int
--> 1
--> 2
--> 1
--! bind 's', null
SELECT line FROM orders WHERE shop = ? PER PARTITION LIMIT ?;
--> error Invalid: Invalid null value of limit
--! bind null
SELECT line FROM orders WHERE shop IN ?;
--> error Invalid: Invalid null value for column shop
--! bind null, null, 'z'
UPDATE orders USING TTL ? AND TIMESTAMP ? SET owner = 'x' WHERE shop = ?;
--> error Invalid: Invalid null value of timestamp
--! bind 5L, 'z'
UPDATE orders USING TTL ? SET owner = 'x' WHERE shop = ?;
--> error Invalid: Expected 4 or 0 byte int (8)
--! bind unset
UPDATE orders SET owner = 'x' WHERE shop = 's' IF owner = ?;
--> error Invalid: Invalid 'unset' value in condition
SELECT line FROM orders WHERE shop = 's' AND at > min_timeuuid('2025-03-02') AND at < max_timeuuid(current_timestamp() + 3650d);
--> line int
--> 1
--> 2
SELECT line FROM orders WHERE shop = 's' AND at > min_timeuuid(to_date(now()) - 36500d);
--> error Invalid: Invalid call to function to_date, none of its type signatures match (known type signatures: system.to_date : (timestamp) -> date, system.to_date : (timeuuid) -> date)
SELECT line FROM orders WHERE shop = 's' AND seen < toDate(now()) ALLOW FILTERING;
--> error Invalid: Invalid call to function todate, none of its type signatures match (known type signatures: system.todate : (timeuuid) -> date, system.todate : (timestamp) -> date)
SELECT line FROM orders WHERE shop = 's' AND seen < toUnixTimestamp(now()) - 1000 ALLOW FILTERING;
--> line int
--> 1
--> 1
SELECT line FROM orders WHERE shop = 's' AND due > '2025-04-01' - 2w ALLOW FILTERING;
--> line int
--> 1
SELECT line FROM orders WHERE shop = 's' AND seen < now() - 1d ALLOW FILTERING;
--> error Invalid: the '-' operation is not supported between now() and 1d
SELECT line FROM orders WHERE shop = 's' AND price = 100 ALLOW FILTERING;
--> line int
--> 1
SELECT line FROM orders WHERE shop = 's' AND paid = 'true' ALLOW FILTERING;
--> error Invalid: Invalid STRING constant (true) for "paid" of type boolean
SELECT at - 1d FROM orders;
--> error Invalid: the '-' operation is not supported between at and 1d
SELECT slot + 1h FROM orders;
--> error Invalid: the '+' operation is not supported between slot and 1h
SELECT seen - seen FROM orders;
--> error Invalid: Ambiguous '-' operation with args seen and seen: use type hint to disambiguate, example '(int) ?'
SELECT seen + 1000 FROM orders;
--> error Invalid: Ambiguous '+' operation with args seen and 1000: use type hint to disambiguate, example '(int) ?'
SELECT 1d + seen FROM orders;
--> error Invalid: the '+' operation is not supported between 1d and seen
SELECT cast(seen AS bigint) FROM orders;
--> cast(seen as bigint) bigint
--> 1740915000000
--> null
--> 1740823200123
SELECT to_timestamp(seen), to_date(due) FROM orders;
--> error Invalid: Invalid call to function to_timestamp, none of its type signatures match (known type signatures: system.to_timestamp : (timeuuid) -> timestamp, system.to_timestamp : (date) -> timestamp)
SELECT to_timestamp(to_unix_timestamp(seen) + 1000), to_date(to_unix_timestamp(seen)) FROM orders;
--> error Invalid: Invalid call to function to_timestamp, none of its type signatures match (known type signatures: system.to_timestamp : (timeuuid) -> timestamp, system.to_timestamp : (date) -> timestamp)
SELECT count(to_timestamp(writetime(qty) / 1000)), count(min_timeuuid(writetime(qty) / 1000)) FROM orders;
--> error Invalid: Invalid call to function to_timestamp, none of its type signatures match (known type signatures: system.to_timestamp : (timeuuid) -> timestamp, system.to_timestamp : (date) -> timestamp)
SELECT blobAsBigint(timestampAsBlob(seen)), blobAsUuid(timeuuidAsBlob(at)), blobAsText(textAsBlob(note)) FROM orders;
--> system.blobasbigint(system.timestampasblob(seen)) bigint | system.blobasuuid(system.timeuuidasblob(at)) uuid | system.blobastext(system.textasblob(note)) text
--> 1740915000000 | ad18ac00-f759-11ef-8080-808080808080 | ''
--> null | ad18ac00-f759-11ef-8080-808080808080 | null
--> 1740823200123 | f0085000-f683-11ef-8080-808080808080 | 'First'
SELECT round(price * 100) / 100, round(rate * 10), qty / 2.0, price / qty, qty * 1000000 FROM orders;
--> system.round(price * 100) / 100 decimal | system.round(rate * 10) float | qty / 2.0 double | price / qty decimal | qty * 1000000 int
--> 1E+2 | 2.0 | 1.5 | 33.33333333333333333333333333333333 | 3000000
--> 0 | null | 0.5 | 0 | 1000000
--> 4.95 | 1.0 | 1.0 | 2.475 | 2000000
SELECT JSON total, total.amount, total."Currency", cast(qty AS text), tags['a'], toJson(tags) FROM orders LIMIT 3;
--> [json] text
--> '{"total": null, "total.amount": null, "\"total.Currency\"": null, "cast(qty as text)": "3", "tags[''a'']": null, "system.tojson(tags)": "[\"b\"]"}'
--> '{"total": null, "total.amount": null, "\"total.Currency\"": null, "cast(qty as text)": "1", "tags[''a'']": null, "system.tojson(tags)": "null"}'
--> '{"total": {"amount": 9.90, "\"Currency\"": "EUR"}, "total.amount": 9.90, "\"total.Currency\"": "EUR", "cast(qty as text)": "2", "tags[''a'']": "a", "system.tojson(tags)": "[\"a\", \"b\"]"}'

-- Documents as serializers write them.
CREATE TABLE docs (id int PRIMARY KEY, n int, big varint, f float, de decimal, ok boolean, ts timestamp, da date, ti time, u uuid, s text, a ascii, b blob, du duration, m map<timestamp, int>, mu map<frozen<money>, int>, mb map<boolean, uuid>, e set<int>, cash money, pair tuple<int, text>, v vector<float, 2>);
INSERT INTO docs JSON '{"id": 1, "n": 3.0}';
--> error Invalid: Error decoding JSON value for n: Expected an int value, but got a Double: 3.0
INSERT INTO docs JSON '{"id": 1, "n": 1e2}';
--> error Invalid: Error decoding JSON value for n: Expected an int value, but got a Double: 100.0
INSERT INTO docs JSON '{"id": 1, "n": ""}';
INSERT INTO docs JSON '{"id": 1, "n": " 3"}';
--> error Invalid: Error decoding JSON value for n: Unable to make int from ' 3'
INSERT INTO docs JSON '{"id": 1, "n": "+3", "ok": "TRUE", "f": "NaN", "de": 0.12345678901234567890123, "big": 123456789012345678901234567890}';
INSERT INTO docs JSON '{"id": 2, "f": NaN}';
--> error Invalid: Could not decode JSON string as a map: com.fasterxml.jackson.core.JsonParseException: Non-standard token 'NaN': enable `JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS` to allow
INSERT INTO docs JSON '{"id": 2, "n": 1, "n": 2}';
INSERT INTO docs JSON '{"id": 3, "n": 1, "N": 2}';
INSERT INTO docs JSON '{"id": 4, "n": 1,}';
--> error Invalid: Could not decode JSON string as a map: com.fasterxml.jackson.core.JsonParseException: Unexpected character ('}' (code 125)): was expecting double-quote to start field name
INSERT INTO docs JSON '{id: 4}';
--> error Invalid: Could not decode JSON string as a map: com.fasterxml.jackson.core.JsonParseException: Unexpected character ('i' (code 105)): was expecting double-quote to start field name
INSERT INTO docs JSON '{"id": 4} trailing';
INSERT INTO docs JSON '{"id": 5, "s": "\ud83d\ude00 \u0000 \/ \t \u2028 \u007f", "ts": "2025-03-01T10:00:00.1234567Z", "du": "PT1H30M", "ti": "10:00:00.5", "b": "0x"}';
INSERT INTO docs JSON '{"id": 6, "s": "line
break"}';
--> error Invalid: Could not decode JSON string as a map: com.fasterxml.jackson.core.JsonParseException: Illegal unquoted character ((CTRL-CHAR, code 10)): has to be escaped using backslash to be included in string value
INSERT INTO docs JSON '{"id": 7, "ts": "", "u": "", "da": ""}';
--> error Invalid: Error decoding JSON value for da: Unable to coerce '' to a formatted date (long)
INSERT INTO docs JSON '{"id": 8, "da": "2025-03-01T00:00:00Z"}';
--> error Invalid: Error decoding JSON value for da: Unable to coerce '2025-03-01T00:00:00Z' to a formatted date (long)
INSERT INTO docs JSON '{"id": 8, "u": "0000000000004000800000000000000a"}';
--> error Invalid: Error decoding JSON value for u: Unable to make UUID from '0000000000004000800000000000000a'
INSERT INTO docs JSON '{"id": 8, "a": "é"}';
--> error Invalid: Error decoding JSON value for a: Invalid ASCII character in string literal: java.nio.charset.UnmappableCharacterException: Input length = 1
INSERT INTO docs JSON '{"id": 8, "s": {"a": 1}}';
--> error Invalid: Error decoding JSON value for s: Expected a UTF-8 string, but got a LinkedHashMap: {a=1}
INSERT INTO docs JSON '{"id": 9, "m": {"2025-03-01 10:00:00.000Z": 1}, "mu": {"{\"amount\": 1}": 2}, "mb": {"true": "00000000-0000-4000-8000-00000000000A"}, "e": [2, 1, 2], "cash": {"AMOUNT": "1.50", "\"Currency\"": null}, "pair": [null, "x"], "v": [1, "2.5"]}';
INSERT INTO docs JSON '{"id": 10, "cash": {}, "e": [], "m": {}}';
INSERT INTO docs JSON '{"id": 11, "cash": {"Currency": "EUR"}}';
--> error Invalid: Error decoding JSON value for cash: Unknown field 'currency' in value of user defined type money
SELECT JSON id, n FROM docs WHERE id IN (2, 3, 4);
--> [json] text
--> '{"id": 2, "n": 2}'
--> '{"id": 3, "n": 2}'
--> '{"id": 4, "n": null}'
SELECT JSON s, ts, du, ti, b FROM docs WHERE id = 5;
--> [json] text
--> '{"s": "😀 \u0000 / \t   ", "ts": "2025-03-01 10:00:00.123Z", "du": "1h30m", "ti": "10:00:00.500000000", "b": "0x"}'
SELECT JSON s, ts, u, da FROM docs WHERE id IN (6, 7);
--> [json] text
SELECT JSON m, mu, mb, e, cash, pair, v FROM docs WHERE id IN (9, 10);
--> [json] text
--> '{"m": {"2025-03-01 10:00:00.000Z": 1}, "mu": {"{\"amount\": 1, \"\\\"Currency\\\"\": null}": 2}, "mb": {"true": "00000000-0000-4000-8000-00000000000a"}, "e": [1, 2], "cash": {"amount": 1.50, "\"Currency\"": null}, "pair": [null, "x"], "v": [1.0, 2.5]}'
--> '{"m": null, "mu": null, "mb": null, "e": null, "cash": null, "pair": null, "v": null}'
UPDATE docs SET n = from_json('null'), s = from_json(null), cash.amount = from_json('2') WHERE id = 9;
UPDATE docs SET ts = '2025-03-01 10:00:00.123456+00:00' WHERE id = 12;
UPDATE docs SET ts = '2025-03-01 10:00:00 +0000 UTC' WHERE id = 12;
--> error Invalid: Unable to parse a date/time from '2025-03-01 10:00:00 +0000 UTC'
UPDATE docs SET ts = '2025-03-01T10:00:00,5Z' WHERE id = 12;
--> error Invalid: Unable to parse a date/time from '2025-03-01T10:00:00,5Z'
UPDATE docs SET ts = '2025-03-01 10:00:00.5 Z' WHERE id = 12;
UPDATE docs SET ts = '2025-03-01 10:00:00UTC' WHERE id = 12;
--> error Invalid: Unable to parse a date/time from '2025-03-01 10:00:00UTC'
UPDATE docs SET ts = '2025-03-01Z' WHERE id = 12;
UPDATE docs SET ts = '2025-03-01 +0100' WHERE id = 12;
UPDATE docs SET ts = '2025-03' WHERE id = 12;
--> error Invalid: Unable to parse a date/time from '2025-03'
UPDATE docs SET ts = '2025-07-01 10:00:00 JST' WHERE id = 15;
UPDATE docs SET ts = '2025-07-01 10:00:00 CEST' WHERE id = 16;
SELECT id, ts FROM docs WHERE id IN (12, 13, 14, 15, 16);
--> id int | ts timestamp
--> 12 | 2025-02-28T23:00:00.000Z
--> 15 | 2025-07-01T01:00:00.000Z
--> 16 | 2025-07-01T08:00:00.000Z

-- Searches through storage-attached indexes.
CREATE TABLE items (shop int, id int, name text, price decimal, made timestamp, live boolean, u uuid, tags set<text>, pair tuple<int, int>, cash frozen<money>, fl frozen<list<int>>, ip inet, PRIMARY KEY (shop, id));
INSERT INTO items (shop, id, name, price, made, live, tags, pair, cash, fl, ip) VALUES (1, 1, 'Nail', 1.50, '2025-01-01', true, {'x'}, (1, 2), {amount: 1}, [1], '10.0.0.1');
INSERT INTO items (shop, id, name, price, made, live, tags, ip) VALUES (1, 2, '', 20, '2025-02-01', false, {'x', 'y'}, '10.0.0.9');
INSERT INTO items (shop, id, name, price, made, live) VALUES (2, 1, 'Nail', 3, '2025-03-01', true);
CREATE INDEX ON items (name) USING 'sai';
CREATE INDEX ON items (price) USING 'sai';
CREATE INDEX ON items (made) USING 'sai';
CREATE INDEX ON items (live) USING 'sai';
CREATE INDEX ON items (id) USING 'sai';
CREATE INDEX ON items (u) USING 'sai';
CREATE INDEX ON items (pair) USING 'sai';
CREATE INDEX ON items (cash) USING 'sai';
CREATE INDEX ON items (FULL(fl)) USING 'sai';
CREATE INDEX ON items (ip) USING 'sai';
CREATE INDEX ON items (shop) USING 'sai';
--> error Invalid: Cannot create secondary index on the only partition key column shop
SELECT shop, id FROM items WHERE name = '';
--> shop int | id int
--> 1 | 2
SELECT shop, id FROM items WHERE price = 1.5;
--> shop int | id int
--> 1 | 1
SELECT shop, id FROM items WHERE live = true AND made >= '2025-01-01' AND price < 10 AND id = 1;
--> shop int | id int
--> 1 | 1
--> 2 | 1
SELECT shop, id FROM items WHERE id > 1;
--> shop int | id int
--> 1 | 2
SELECT shop, id FROM items WHERE live > false;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT shop, id FROM items WHERE u > 00000000-0000-4000-8000-000000000000;
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT shop, id FROM items WHERE pair = (1, 2) AND cash = {amount: 1} AND fl = [1];
--> shop int | id int
--> 1 | 1
SELECT shop, id FROM items WHERE pair > (1, 1);
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT shop, id FROM items WHERE ip >= '10.0.0.2';
--> shop int | id int
--> 1 | 2
SELECT shop, id FROM items WHERE name = 'Nail' AND shop IN (1, 2);
--> error Invalid: Select on indexed columns and with IN clause for the PRIMARY KEY are not supported
SELECT shop, id FROM items WHERE name = 'Nail' AND shop = 1 AND id IN (1, 2);
--> shop int | id int
--> 1 | 1
SELECT shop, id FROM items WHERE name = 'Nail' AND shop = 1 ORDER BY id DESC;
--> error Invalid: ORDER BY with 2ndary indexes is not supported, except for ANN queries.
SELECT shop, id FROM items WHERE name IN ('Nail', '') ALLOW FILTERING;
--> shop int | id int
--> 1 | 1
--> 1 | 2
--> 2 | 1
SELECT shop, id FROM items WHERE name != 'Nail';
--> error Invalid: Unsupported "!=" relation: name != 'Nail'
SELECT shop, id FROM items WHERE name LIKE 'Nail';
--> error Invalid: LIKE restriction is only supported on properly indexed columns. name LIKE 'Nail' is not valid.
SELECT shop, id FROM items WHERE name = 'Nail' AND tags CONTAINS 'x';
--> error Invalid: Cannot execute this query as it might involve data filtering and thus may have unpredictable performance. If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING
SELECT shop, id FROM items ORDER BY price;
--> error Invalid: ORDER BY is only supported when the partition key is restricted by an EQ or an IN.
SELECT shop, sum(price) FROM items WHERE live = true GROUP BY shop;
--> shop int | system.sum(price) decimal
--> 1 | 1.50
--> 2 | 3
SELECT DISTINCT shop FROM items WHERE live = true;
--> error Invalid: SELECT DISTINCT with WHERE clause only supports restriction by partition key and/or static columns.
DELETE FROM items WHERE name = 'Nail';
--> error Invalid: Some partition key parts are missing: shop
DELETE FROM items WHERE id = 1;
--> error Invalid: Some partition key parts are missing: shop

-- Neighbours of what differed.
CREATE TABLE ticks (k int, at timestamp, n int, d date, tu timeuuid, ti time, PRIMARY KEY (k, at));
INSERT INTO ticks (k, at, n, d, tu, ti) VALUES (1, '2025-03-01 10:00Z', 1, '2025-03-01', min_timeuuid(5), '01:00:00');
INSERT INTO ticks (k, at, n) VALUES (1, '2025-03-01 11:00Z', 2);
INSERT INTO ticks (k, at, n) VALUES (1, '2025-03-02 11:00Z', 4);
SELECT toDate(at), sum(n) FROM ticks GROUP BY k, toDate(at);
--> system.todate(at) date | system.sum(n) int
--> 2025-03-01 | 3
--> 2025-03-02 | 4
SELECT sum(n) FROM ticks GROUP BY k, to_unix_timestamp(at);
--> system.sum(n) int
--> 1
--> 2
--> 4
SELECT sum(n) FROM ticks GROUP BY k, min_timeuuid(at);
--> error Invalid: Only monotonic functions are supported in the GROUP BY clause. Got: system.min_timeuuid : (timestamp) -> timeuuid
SELECT sum(n) FROM ticks GROUP BY k, max_timeuuid(at);
--> error Invalid: Only monotonic functions are supported in the GROUP BY clause. Got: system.max_timeuuid : (timestamp) -> timeuuid
SELECT sum(n) FROM ticks GROUP BY k, floor(to_date(at), 1mo);
--> system.sum(n) int
--> 7
SELECT sum(n) FROM ticks GROUP BY k, to_date(floor(at, 1d));
--> system.sum(n) int
--> 3
--> 4
SELECT sum(n) FROM ticks GROUP BY k, at + 1d;
--> error Invalid: Only monotonic functions are supported in the GROUP BY clause. Got: system."_add" : (timestamp, duration(constant)) -> timestamp
SELECT sum(n) FROM ticks GROUP BY k, to_date(at - 5h);
--> error Invalid: Only monotonic functions are supported in the GROUP BY clause. Got: system."_substract" : (timestamp, duration(constant)) -> timestamp
CREATE TABLE days (k int, d date, b bigint, PRIMARY KEY (k, d, b));
INSERT INTO days (k, d, b) VALUES (1, '2025-03-01', 5);
SELECT count(*) FROM days GROUP BY k, to_timestamp(d);
--> count bigint
--> 1
SELECT count(*) FROM days GROUP BY k, to_unix_timestamp(d);
--> count bigint
--> 1
SELECT count(*) FROM days GROUP BY k, d, to_date(b);
--> count bigint
--> 1
SELECT cast(at AS bigint) FROM ticks LIMIT 1;
--> cast(at as bigint) bigint
--> 1740823200000
SELECT cast(at AS double) FROM ticks LIMIT 1;
--> error Invalid: Ambiguous call to function system.cast_as_double (can be matched by following signatures: system.cast_as_double : (bigint) -> double, system.cast_as_double : (varint) -> double): use type casts to disambiguate
SELECT cast(at AS int) FROM ticks LIMIT 1;
--> error Invalid: Ambiguous call to function system.cast_as_int (can be matched by following signatures: system.cast_as_int : (varint) -> int, system.cast_as_int : (bigint) -> int): use type casts to disambiguate
SELECT cast(at AS varint) FROM ticks LIMIT 1;
--> cast(at as varint) varint
--> 1740823200000
SELECT cast(d AS int) FROM ticks LIMIT 1;
--> error Invalid: Invalid call to function system.cast_as_int, none of its type signatures match (known type signatures: system.cast_as_int : (decimal) -> int, system.cast_as_int : (varint) -> int, system.cast_as_int : (float) -> int, system.cast_as_int : (counter) -> int, system.cast_as_int : (double) -> int, system.cast_as_int : (smallint) -> int, system.cast_as_int : (bigint) -> int, system.cast_as_int : (tinyint) -> int)
SELECT cast(d AS bigint) FROM ticks LIMIT 1;
--> error Invalid: Invalid call to function system.cast_as_bigint, none of its type signatures match (known type signatures: system.cast_as_bigint : (smallint) -> bigint, system.cast_as_bigint : (double) -> bigint, system.cast_as_bigint : (int) -> bigint, system.cast_as_bigint : (varint) -> bigint, system.cast_as_bigint : (tinyint) -> bigint, system.cast_as_bigint : (float) -> bigint, system.cast_as_bigint : (decimal) -> bigint, system.cast_as_bigint : (counter) -> bigint)
SELECT cast(ti AS bigint) FROM ticks LIMIT 1;
--> error Invalid: Invalid call to function system.cast_as_bigint, none of its type signatures match (known type signatures: system.cast_as_bigint : (smallint) -> bigint, system.cast_as_bigint : (double) -> bigint, system.cast_as_bigint : (int) -> bigint, system.cast_as_bigint : (varint) -> bigint, system.cast_as_bigint : (tinyint) -> bigint, system.cast_as_bigint : (float) -> bigint, system.cast_as_bigint : (decimal) -> bigint, system.cast_as_bigint : (counter) -> bigint)
SELECT cast(tu AS uuid) FROM ticks LIMIT 1;
--> error Invalid: tu cannot be cast to uuid
SELECT cast(tu AS bigint) FROM ticks LIMIT 1;
--> error Invalid: Invalid call to function system.cast_as_bigint, none of its type signatures match (known type signatures: system.cast_as_bigint : (smallint) -> bigint, system.cast_as_bigint : (double) -> bigint, system.cast_as_bigint : (int) -> bigint, system.cast_as_bigint : (varint) -> bigint, system.cast_as_bigint : (tinyint) -> bigint, system.cast_as_bigint : (float) -> bigint, system.cast_as_bigint : (decimal) -> bigint, system.cast_as_bigint : (counter) -> bigint)
SELECT cast(n AS timestamp) FROM ticks LIMIT 1;
--> cast(n as timestamp) timestamp
--> -185542587100800000 ms
SELECT cast(b AS timestamp) FROM days;
--> error Invalid: Invalid call to function system.cast_as_timestamp, none of its type signatures match (known type signatures: system.cast_as_timestamp : (timeuuid) -> timestamp, system.cast_as_timestamp : (date) -> timestamp)
SELECT cast(b AS date) FROM days;
--> cast(b as date) date
--> 1970-01-01
SELECT cast(b AS blob) FROM days;
--> error Invalid: b cannot be cast to blob
SELECT abs(at) FROM ticks LIMIT 1;
--> error Invalid: Ambiguous call to function abs (can be matched by following signatures: system.abs : (varint) -> varint, system.abs : (bigint) -> bigint): use type casts to disambiguate
SELECT at / 1000 FROM ticks LIMIT 1;
--> error Invalid: Ambiguous '/' operation with args at and 1000: use type hint to disambiguate, example '(int) ?'
SELECT at - (bigint) 1000 FROM ticks LIMIT 1;
--> error Invalid: Ambiguous '-' operation with args at and (bigint)1000: use type hint to disambiguate, example '(int) ?'
SELECT sum(at), avg(at) FROM ticks;
--> error Invalid: Ambiguous call to function sum (can be matched by following signatures: system.sum : (bigint) -> bigint, system.sum : (varint) -> varint): use type casts to disambiguate
SELECT to_timestamp(1740915000000) FROM days;
--> error Invalid: Unable to make unsigned int (for date) from: '1740915000000'
SELECT toDate(1740915000000) FROM days;
--> system.todate(1740915000000) date
--> 2025-03-02
SELECT to_unix_timestamp(1740915000000) FROM days;
--> error Invalid: Ambiguous call to function to_unix_timestamp (can be matched by following signatures: system.to_unix_timestamp : (timestamp) -> bigint, system.to_unix_timestamp : (date) -> bigint): use type casts to disambiguate
SELECT to_timestamp(5) FROM days;
--> system.to_timestamp(5) timestamp
--> -185542586755200000 ms
SELECT to_timestamp('2025-03-01 10:00Z') FROM days;
--> error Invalid: Unable to coerce '2025-03-01 10:00Z' to a formatted date (long)
INSERT INTO ticks (k, at) VALUES (2, toTimestamp(1740915000000));
--> error Invalid: Unable to make unsigned int (for date) from: '1740915000000'
INSERT INTO ticks (k, at) VALUES (3, toTimestamp('2025-03-01'));
INSERT INTO ticks (k, at) VALUES (4, toTimestamp('2025-03-01 10:00:00'));
--> error Invalid: Unable to coerce '2025-03-01 10:00:00' to a formatted date (long)
INSERT INTO ticks (k, at) VALUES (5, toUnixTimestamp('2025-03-01 10:00:00'));
--> error Invalid: Ambiguous call to function tounixtimestamp (can be matched by following signatures: system.tounixtimestamp : (timestamp) -> bigint, system.tounixtimestamp : (date) -> bigint): use type casts to disambiguate
INSERT INTO ticks (k, at, d) VALUES (6, 0, toDate('2025-03-01'));
SELECT k, at, d FROM ticks WHERE k IN (2, 3, 4, 5, 6);
--> k int | at timestamp | d date
--> 3 | 2025-03-01T00:00:00.000Z | null
--> 6 | 1970-01-01T00:00:00.000Z | 2025-03-01
INSERT INTO docs JSON '{"id": 20, "de": 19.90}';
INSERT INTO docs JSON '{"id": 21, "de": 12345678.50}';
INSERT INTO docs JSON '{"id": 22, "de": 100}';
INSERT INTO docs JSON '{"id": 23, "de": 1234567890123456.789}';
INSERT INTO docs JSON '{"id": 24, "de": 0.00010}';
--! prepare
BEGIN BATCH UPDATE orders SET owner = ? WHERE shop = ? APPLY BATCH;
--> markers owner text | shop text; key [1]
--! prepare
BEGIN BATCH UPDATE orders SET owner = ? WHERE shop = ? UPDATE ticks SET n = 1 WHERE k = ? AND at = ? APPLY BATCH;
--> markers owner text | shop text | k int | at timestamp; key []
--! prepare
SELECT floor(at, ?) FROM ticks;
--> markers [selection] duration; key []
--> system.floor(at, ?) timestamp
--! prepare
SELECT similarity_cosine(v, ?) FROM docs;
--> markers [selection] VectorType(FloatType , 2); key []
--> system.similarity_cosine(v, ?) float
