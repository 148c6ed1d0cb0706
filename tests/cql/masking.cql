-- The functions that hide a value.
CREATE TYPE pair (a int, b text);
CREATE TABLE every (k int PRIMARY KEY, a_ascii ascii, a_bigint bigint, a_blob blob, a_boolean boolean, a_date date, a_decimal decimal, a_double double, a_duration duration, a_float float, a_inet inet, a_int int, a_smallint smallint, a_text text, a_time time, a_timestamp timestamp, a_timeuuid timeuuid, a_tinyint tinyint, a_uuid uuid, a_varint varint);
CREATE TABLE t (k int, c text, v text, a ascii, n int, big bigint, b blob, l list<int>, s frozen<set<text>>, m map<int, int>, u pair, p tuple<int, frozen<pair>>, e vector<float, 2>, w vector<text, 2>, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
CREATE TABLE counts (k int PRIMARY KEY, n counter);
INSERT INTO every (k) VALUES (1);
UPDATE counts SET n = n + 5 WHERE k = 1;
INSERT INTO t (k, c, v, a, n, big, b, l, s, m, u, p, e) VALUES (1, 'key', 'señorita', 'plain', 2, 3, 0x4142, [1], {'x'}, {1: 2}, {a: 1}, (1, {b: 'b'}), [1, 2]);
INSERT INTO t (k, c) VALUES (2, 'nulls');
INSERT INTO t (k, c, v, n) VALUES (3, 'empty', '', blob_as_int(0x));
INSERT INTO t (k, c, v) VALUES (4, 'wide', 'a😀b😀');
SELECT mask_default(a_ascii) AS a_ascii, mask_default(a_bigint) AS a_bigint, mask_default(a_blob) AS a_blob, mask_default(a_boolean) AS a_boolean, mask_default(a_date) AS a_date, mask_default(a_decimal) AS a_decimal, mask_default(a_double) AS a_double, mask_default(a_duration) AS a_duration, mask_default(a_float) AS a_float, mask_default(a_inet) AS a_inet, mask_default(a_int) AS a_int, mask_default(a_smallint) AS a_smallint, mask_default(a_text) AS a_text, mask_default(a_time) AS a_time, mask_default(a_timestamp) AS a_timestamp, mask_default(a_timeuuid) AS a_timeuuid, mask_default(a_tinyint) AS a_tinyint, mask_default(a_uuid) AS a_uuid, mask_default(a_varint) AS a_varint FROM every;
--> a_ascii ascii | a_bigint bigint | a_blob blob | a_boolean boolean | a_date date | a_decimal decimal | a_double double | a_duration duration | a_float float | a_inet inet | a_int int | a_smallint smallint | a_text text | a_time time | a_timestamp timestamp | a_timeuuid timeuuid | a_tinyint tinyint | a_uuid uuid | a_varint varint
--> '****' | 0 | 0x | false | 1970-01-01 | 0 | 0.0 | 0mo0d0ns | 0.0 | 0.0.0.0 | 0 | 0 | '****' | 00:00:00.000000000 | 1970-01-01T00:00:00.000Z | 13814000-1dd2-11b2-8080-808080808080 | 0 | 00000000-0000-0000-0000-000000000000 | 0
SELECT mask_default(n), mask_null(n), mask_hash(n) FROM counts;
--> system.mask_default(n) counter | system.mask_null(n) counter | system.mask_hash(n) blob
--> 0 | null | 0x5dee4dd60ff8d0ba9900fe91e90e0dcf65f0570d42c431f727d0300dd70dc431
SELECT mask_default(c), mask_default(l), mask_default(s), mask_default(m), mask_default(u), mask_default(p), mask_default(e), mask_default(w) FROM t WHERE k = 1;
--> system.mask_default(c) text | system.mask_default(l) list<int> | system.mask_default(s) set<text> | system.mask_default(m) map<int, int> | system.mask_default(u) pair | system.mask_default(p) tuple<int, pair> | system.mask_default(e) VectorType(FloatType , 2) | system.mask_default(w) VectorType(UTF8Type , 2)
--> '****' | [] | {} | {} | {a: 0, b: '****'} | (0, {a: 0, b: '****'}) | [0.0, 0.0] | 0x042a2a2a2a042a2a2a2a
SELECT mask_null(v), mask_null(l), mask_null(u), mask_null(1), mask_default('x'), system.mask_default(1.5) FROM t WHERE k = 1;
--> system.mask_null(v) text | system.mask_null(l) list<int> | system.mask_null(u) pair | system.mask_null(1) int | system.mask_default('x') ascii | system.mask_default(1.5) double
--> null | null | null | null | '****' | 0.0
SELECT mask_replace(v, 'x'), mask_replace(n, 7), mask_replace(big, 7), mask_replace(l, [9]), mask_replace(v, null), mask_replace(v, c), mask_replace(v, a) FROM t WHERE k = 1;
--> system.mask_replace(v, 'x') text | system.mask_replace(n, 7) int | system.mask_replace(big, 7) bigint | system.mask_replace(l, [9]) list<int> | system.mask_replace(v, NULL) text | system.mask_replace(v, c) text | system.mask_replace(v, a) text
--> 'x' | 7 | 7 | [9] | null | 'key' | 'plain'
SELECT mask_inner(v, 1, 2), mask_outer(v, 1, 2), mask_inner(v, 0, 0), mask_outer(v, 0, 0), mask_inner(c, 1, 1), mask_inner(a, n, 0) FROM t WHERE k = 1;
--> system.mask_inner(v, 1, 2) text | system.mask_outer(v, 1, 2) text | system.mask_inner(v, 0, 0) text | system.mask_outer(v, 0, 0) text | system.mask_inner(c, 1, 1) text | system.mask_inner(a, n, 0) ascii
--> 's*****ta' | '*eñori**' | '********' | 'señorita' | 'k*y' | 'pl***'
SELECT mask_inner(v, 9, 9), mask_outer(v, 9, 9), mask_inner(v, -1, -1), mask_outer(v, -1, 2), mask_inner(v, null, null), mask_inner(v, 2147483647, 0) FROM t WHERE k = 1;
--> system.mask_inner(v, 9, 9) text | system.mask_outer(v, 9, 9) text | system.mask_inner(v, -1, -1) text | system.mask_outer(v, -1, 2) text | system.mask_inner(v, NULL, NULL) text | system.mask_inner(v, 2147483647, 0) text
--> 'señorita' | '********' | '********' | 'señori**' | '********' | 'señorita'
SELECT mask_inner(v, 1, 1, '#'), mask_outer(v, 1, 1, 'ñ'), mask_inner(v, 1, 1, null), mask_inner('literal', 1, 1) FROM t WHERE k = 1;
--> system.mask_inner(v, 1, 1, '#') text | system.mask_outer(v, 1, 1, 'ñ') text | system.mask_inner(v, 1, 1, NULL) text | system.mask_inner('literal', 1, 1) ascii
--> 's######a' | 'ñeñoritñ' | 's******a' | 'l*****l'
SELECT mask_inner(a, 1, 1, 'ñ') FROM t WHERE k = 1;
--> system.mask_inner(a, 1, 1, 'ñ') ascii
--> 'p???n'
SELECT mask_hash(v), mask_hash(n), mask_hash(l), mask_hash(u), mask_hash(v, null) FROM t WHERE k = 1;
--> system.mask_hash(v) blob | system.mask_hash(n) blob | system.mask_hash(l) blob | system.mask_hash(u) blob | system.mask_hash(v, NULL) blob
--> 0x552a3cd9dcbbaf95f902c1911269449d2b97b48d8f0cc0dbcafbd5ab68a9a187 | 0x433ebf5bc03dffa38536673207a21281612cef5faa9bc7a4d5b9be2fdb12cf1a | 0x5f02eb6ab609a63875bd891471b59ca6dd8dd4a029539c7741d8b09fc0357bf1 | 0x8b8443f47cca11f3bf1b2dd8767f1df89c8861e556476321317a2c8761cea253 | 0x552a3cd9dcbbaf95f902c1911269449d2b97b48d8f0cc0dbcafbd5ab68a9a187
SELECT mask_hash(v, 'MD5') FROM t WHERE k = 1;
--> system.mask_hash(v, 'MD5') blob
--> 0xac642e998a9d502cb097b90566c5bd79
SELECT mask_hash(v, 'SHA') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA') blob
--> 0xf3641bb4cd221572699afc78b2b73110ff43a2c3
SELECT mask_hash(v, 'sha1') FROM t WHERE k = 1;
--> system.mask_hash(v, 'sha1') blob
--> 0xf3641bb4cd221572699afc78b2b73110ff43a2c3
SELECT mask_hash(v, 'SHA-1') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA-1') blob
--> 0xf3641bb4cd221572699afc78b2b73110ff43a2c3
SELECT mask_hash(v, 'SHA-224') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA-224') blob
--> 0x416a2801ed90fb0eeb659bef74a7adb2ddf02a14f4066f2e53fdaba2
SELECT mask_hash(v, 'sha256') FROM t WHERE k = 1;
--> system.mask_hash(v, 'sha256') blob
--> 0x552a3cd9dcbbaf95f902c1911269449d2b97b48d8f0cc0dbcafbd5ab68a9a187
SELECT mask_hash(v, 'SHA-384') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA-384') blob
--> 0xb94c011ff252bead46ed718ed2315d751180badaa65e2bdb8c2c7c647f756c4d6109a190f828e889fd1c821ed6874b99
SELECT mask_hash(v, 'SHA-512') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA-512') blob
--> 0x5e036f0368b8c87c8a1fdfe6d2c43543047c319b7262d99e7ef843386d7c964e4d8649cafdee904fceb992fac57e5e53d46a31ee6fcf81d846cfd70dc2a784ce
SELECT mask_hash(v, 'SHA-512/224') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA-512/224') blob
--> 0x686b2e182732613cbd8a0edec4257a4f36963b65fdbfaad85749991d
SELECT mask_hash(v, 'SHA-512/256') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA-512/256') blob
--> 0xeb08be8e283cdc671241b47da2cef3b8076eaaa99577b38bf1d17e2cc86588d9
SELECT mask_hash(v, 'SHA3-224') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA3-224') blob
--> 0x02b4e187b5f1fa80c3d2004b63d3bbd96d159dcb8a727fa5290ad504
SELECT mask_hash(v, 'SHA3-256') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA3-256') blob
--> 0xb106fa13c2ef1f43dfb80287c01ddc7c5bbd19f0b0ab501b939ebb8e6ba83429
SELECT mask_hash(v, 'SHA3-384') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA3-384') blob
--> 0xcc42868aa26fa3ca006a885009322a37ada750becabd95c58eb9bfb378911dd80a043ea74a80e7aee646f7cec3edb05c
SELECT mask_hash(v, 'SHA3-512') FROM t WHERE k = 1;
--> system.mask_hash(v, 'SHA3-512') blob
--> 0x3f42c1b44e6a97225f79ecb62705822478ac6299beb8bd346bce9d8af7afbd0401e3b11a1e51c07fa0bbaeb7b92bdd6f799b913b18efdd4dfb4178132b70120d
SELECT mask_hash(v, 'none') FROM t WHERE k = 1;
--> error Invalid: Hash algorithm not found: none
SELECT mask_hash(v, '') FROM t WHERE k = 1;
--> error Invalid: Hash algorithm not found:
SELECT mask_default(v), mask_replace(v, 'x'), mask_inner(v, 1, 1), mask_hash(v), mask_outer(c, n, 1) FROM t WHERE k IN (2, 3);
--> system.mask_default(v) text | system.mask_replace(v, 'x') text | system.mask_inner(v, 1, 1) text | system.mask_hash(v) blob | system.mask_outer(c, n, 1) text
--> '****' | 'x' | null | null | 'null*'
--> '****' | 'x' | '' | 0xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 | 'empt*'
SELECT mask_hash(v, 'none') FROM t WHERE k = 2;
--> error Invalid: Hash algorithm not found: none
SELECT mask_inner(v, 1, 1, 'ab') FROM t WHERE k = 2;
--> error Invalid: The padding argument for function system.mask_inner should be single-character, but 'ab' has 2 characters.
SELECT mask_inner(v, 1, 2), mask_inner(v, 2, 1), mask_outer(v, 2, 1), mask_outer(v, 1, 0) FROM t WHERE k = 4;
--> system.mask_inner(v, 1, 2) text | system.mask_inner(v, 2, 1) text | system.mask_outer(v, 2, 1) text | system.mask_outer(v, 1, 0) text
--> 'a***😀' | 'a?***?' | '**?b?*' | '*😀b😀'
SELECT mask_inner(v, 1, 1, '') FROM t WHERE k = 1;
--> error Invalid: The padding argument for function system.mask_inner should be single-character, but '' has 0 characters.
SELECT mask_inner(v, 1, 1, '😀') FROM t WHERE k = 1;
--> error Invalid: The padding argument for function system.mask_inner should be single-character, but '😀' has 2 characters.
SELECT mask_inner(v, 1) FROM t WHERE k = 1;
--> error Invalid: Invalid number of arguments for function system.mask_inner([text|varchar|ascii], int, int, [text])
SELECT mask_outer(v, 1, 1, 'a', 'b') FROM t WHERE k = 1;
--> error Invalid: Invalid number of arguments for function system.mask_outer([text|varchar|ascii], int, int, [text])
SELECT mask_inner(n, 1, 1) FROM t WHERE k = 1;
--> error Invalid: Function system.mask_inner requires an argument of type [text|varchar|ascii], but found argument n of type int
SELECT mask_inner(v, 'a', 1) FROM t WHERE k = 1;
--> error Invalid: Function system.mask_inner requires an argument of type int, but found argument 'a' of type ascii
SELECT mask_inner(v, 1, big) FROM t WHERE k = 1;
--> error Invalid: Function system.mask_inner requires an argument of type int, but found argument big of type bigint
SELECT mask_inner(v, 1, 1, 1) FROM t WHERE k = 1;
--> error Invalid: Function system.mask_inner requires an argument of type text, but found argument 1 of type int
SELECT mask_null() FROM t WHERE k = 1;
--> error Invalid: Invalid number of arguments for function system.mask_null(any)
SELECT mask_null(v, v) FROM t WHERE k = 1;
--> error Invalid: Invalid number of arguments for function system.mask_null(any)
SELECT mask_null(null) FROM t WHERE k = 1;
--> error Invalid: Cannot infer type of argument NULL in call to function system.mask_null(any): use type casts to disambiguate
SELECT mask_default(null) FROM t WHERE k = 1;
--> error Invalid: Cannot infer type of argument NULL in call to function system.mask_default(any): use type casts to disambiguate
SELECT mask_replace(v) FROM t WHERE k = 1;
--> error Invalid: Invalid number of arguments for function system.mask_replace(any, any)
SELECT mask_replace(v, 1) FROM t WHERE k = 1;
--> error Invalid: Type error: 1 cannot be passed as argument 1 of function system.mask_replace of type text
SELECT mask_replace(n, big) FROM t WHERE k = 1;
--> error Invalid: Type error: big cannot be passed as argument 1 of function system.mask_replace of type int
SELECT mask_replace(null, 1) FROM t WHERE k = 1;
--> error Invalid: Cannot infer type of argument NULL in call to function system.mask_replace(any, any): use type casts to disambiguate
SELECT mask_hash() FROM t WHERE k = 1;
--> error Invalid: Invalid number of arguments for function system.mask_hash(any, [text])
SELECT mask_hash(v, 1) FROM t WHERE k = 1;
--> error Invalid: Function system.mask_hash requires an argument of type text, but found argument 1 of type int
SELECT mask_hash(v, 'MD5', 1) FROM t WHERE k = 1;
--> error Invalid: Invalid number of arguments for function system.mask_hash(any, [text])
SELECT mask_other(v) FROM t WHERE k = 1;
--> error Invalid: Unknown function 'mask_other'
INSERT INTO t (k, c, v, n, b) VALUES (5, mask_inner('secret', 1, 1), mask_replace(null, 'x'), mask_default(4), mask_hash('a', 'MD5'));
SELECT c, v, n, b FROM t WHERE k = mask_replace(1, 5);
--> c text | v text | n int | b blob
--> 's****t' | 'x' | 0 | 0x0cc175b9c0f1b6a831c399e269772661
