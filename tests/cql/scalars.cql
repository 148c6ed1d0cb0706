-- Every native type: what its constants may look like, and what is refused.
CREATE TABLE t (k text, c int, a ascii, bi bigint, bl blob, bo boolean, da date, de decimal, do double, du duration, f float, ip inet, i int, si smallint, te text, ti time, ts timestamp, tu timeuuid, ty tinyint, u uuid, vc varchar, vi varint, PRIMARY KEY (k, c));
INSERT INTO t (k, c, a) VALUES ('a', 0, 'plain');
INSERT INTO t (k, c, a) VALUES ('a', 1, '');
INSERT INTO t (k, c, a) VALUES ('a', 2, 'ñ');
--> error Invalid: Invalid ASCII character in string literal: java.nio.charset.UnmappableCharacterException: Input length = 1
INSERT INTO t (k, c, a) VALUES ('a', 3, 1);
--> error Invalid: Invalid INTEGER constant (1) for "a" of type ascii
INSERT INTO t (k, c, a) VALUES ('a', 4, $$it's$$);
SELECT c, a, to_json(a) AS j FROM t WHERE k = 'a';
--> c int | a ascii | j text
--> 0 | 'plain' | '"plain"'
--> 1 | '' | '""'
--> 4 | 'it''s' | '"it''s"'
INSERT INTO t (k, c, te) VALUES ('te', 0, 'añ😀');
INSERT INTO t (k, c, te) VALUES ('te', 1, 'a''b');
INSERT INTO t (k, c, te) VALUES ('te', 2, '"\\');
INSERT INTO t (k, c, te) VALUES ('te', 3, 0x61);
--> error Invalid: Invalid HEX constant (0x61) for "te" of type text
INSERT INTO t (k, c, te) VALUES ('te', 4, true);
--> error Invalid: Invalid BOOLEAN constant (true) for "te" of type text
SELECT c, te, to_json(te) AS j FROM t WHERE k = 'te';
--> c int | te text | j text
--> 0 | 'añ😀' | '"añ😀"'
--> 1 | 'a''b' | '"a''b"'
--> 2 | '"\\' | '"\"\\\\"'
INSERT INTO t (k, c, bi) VALUES ('bi', 0, 0);
INSERT INTO t (k, c, bi) VALUES ('bi', 1, -9223372036854775808);
INSERT INTO t (k, c, bi) VALUES ('bi', 2, 9223372036854775807);
INSERT INTO t (k, c, bi) VALUES ('bi', 3, 9223372036854775808);
--> error Invalid: Unable to make long from '9223372036854775808'
INSERT INTO t (k, c, bi) VALUES ('bi', 4, 1.0);
--> error Invalid: Invalid FLOAT constant (1.0) for "bi" of type bigint
INSERT INTO t (k, c, bi) VALUES ('bi', 5, '1');
--> error Invalid: Invalid STRING constant (1) for "bi" of type bigint
INSERT INTO t (k, c, bi) VALUES ('bi', 6, blob_as_bigint(0x));
SELECT c, bi, to_json(bi) AS j FROM t WHERE k = 'bi';
--> c int | bi bigint | j text
--> 0 | 0 | '0'
--> 1 | -9223372036854775808 | '-9223372036854775808'
--> 2 | 9223372036854775807 | '9223372036854775807'
--> 6 | empty | 'null'
INSERT INTO t (k, c, i) VALUES ('i', 0, -2147483648);
INSERT INTO t (k, c, i) VALUES ('i', 1, 2147483648);
--> error Invalid: Unable to make int from '2147483648'
INSERT INTO t (k, c, i) VALUES ('i', 2, 007);
INSERT INTO t (k, c, i) VALUES ('i', 3, 1e3);
--> error Invalid: Invalid FLOAT constant (1e3) for "i" of type int
INSERT INTO t (k, c, i) VALUES ('i', 4, blob_as_int(0x));
INSERT INTO t (k, c, i) VALUES ('i', 5, blob_as_int(0x01));
--> error Invalid: In call to function system.blob_as_int, value 0x01 is not a valid binary representation for type int
INSERT INTO t (k, c, i) VALUES ('i', 6, null);
SELECT c, i, to_json(i) AS j FROM t WHERE k = 'i';
--> c int | i int | j text
--> 0 | -2147483648 | '-2147483648'
--> 2 | 7 | '7'
--> 4 | empty | 'null'
--> 6 | null | 'null'
INSERT INTO t (k, c, si) VALUES ('si', 0, 32767);
INSERT INTO t (k, c, si) VALUES ('si', 1, 32768);
--> error Invalid: Unable to make short from '32768'
INSERT INTO t (k, c, si) VALUES ('si', 2, -32768);
INSERT INTO t (k, c, si) VALUES ('si', 3, blob_as_smallint(0x));
--> error Invalid: In call to function system.blob_as_smallint, value 0x is not a valid binary representation for type smallint
SELECT c, si, to_json(si) AS j FROM t WHERE k = 'si';
--> c int | si smallint | j text
--> 0 | 32767 | '32767'
--> 2 | -32768 | '-32768'
INSERT INTO t (k, c, ty) VALUES ('ty', 0, 127);
INSERT INTO t (k, c, ty) VALUES ('ty', 1, 128);
--> error Invalid: Unable to make byte from '128'
INSERT INTO t (k, c, ty) VALUES ('ty', 2, -128);
INSERT INTO t (k, c, ty) VALUES ('ty', 3, blob_as_tinyint(0x));
--> error Invalid: In call to function system.blob_as_tinyint, value 0x is not a valid binary representation for type tinyint
SELECT c, ty, to_json(ty) AS j FROM t WHERE k = 'ty';
--> c int | ty tinyint | j text
--> 0 | 127 | '127'
--> 2 | -128 | '-128'
INSERT INTO t (k, c, vi) VALUES ('vi', 0, 0);
INSERT INTO t (k, c, vi) VALUES ('vi', 1, -129);
INSERT INTO t (k, c, vi) VALUES ('vi', 2, 123456789012345678901234567890);
INSERT INTO t (k, c, vi) VALUES ('vi', 3, 1.5);
--> error Invalid: Invalid FLOAT constant (1.5) for "vi" of type varint
INSERT INTO t (k, c, vi) VALUES ('vi', 4, blob_as_varint(0x0001));
SELECT c, vi, to_json(vi) AS j FROM t WHERE k = 'vi';
--> c int | vi varint | j text
--> 0 | 0 | '0'
--> 1 | -129 | '-129'
--> 2 | 123456789012345678901234567890 | '123456789012345678901234567890'
--> 4 | 1 | '1'
INSERT INTO t (k, c, bl) VALUES ('bl', 0, 0x);
INSERT INTO t (k, c, bl) VALUES ('bl', 1, 0xCAFE);
INSERT INTO t (k, c, bl) VALUES ('bl', 2, 0xabc);
--> error Invalid: cannot parse 'abc' as hex bytes
INSERT INTO t (k, c, bl) VALUES ('bl', 3, 'cafe');
--> error Invalid: Invalid STRING constant (cafe) for "bl" of type blob
SELECT c, bl, to_json(bl) AS j FROM t WHERE k = 'bl';
--> c int | bl blob | j text
--> 0 | 0x | '"0x"'
--> 1 | 0xcafe | '"0xcafe"'
INSERT INTO t (k, c, bo) VALUES ('bo', 0, true);
INSERT INTO t (k, c, bo) VALUES ('bo', 1, FALSE);
INSERT INTO t (k, c, bo) VALUES ('bo', 2, 1);
--> error Invalid: Invalid INTEGER constant (1) for "bo" of type boolean
INSERT INTO t (k, c, bo) VALUES ('bo', 3, 'true');
--> error Invalid: Invalid STRING constant (true) for "bo" of type boolean
INSERT INTO t (k, c, bo) VALUES ('bo', 4, blob_as_boolean(0x02));
SELECT c, bo, to_json(bo) AS j FROM t WHERE k = 'bo';
--> c int | bo boolean | j text
--> 0 | true | 'true'
--> 1 | false | 'false'
--> 4 | true | 'true'
INSERT INTO t (k, c, de) VALUES ('de', 0, 1);
INSERT INTO t (k, c, de) VALUES ('de', 1, 1.50);
INSERT INTO t (k, c, de) VALUES ('de', 2, -0.0);
INSERT INTO t (k, c, de) VALUES ('de', 3, 1e10);
INSERT INTO t (k, c, de) VALUES ('de', 4, 1.5E-20);
INSERT INTO t (k, c, de) VALUES ('de', 5, NaN);
--> error Invalid: unable to make BigDecimal from 'NaN'
INSERT INTO t (k, c, de) VALUES ('de', 6, 123456789012345678901234567890.123456789);
INSERT INTO t (k, c, de) VALUES ('de', 7, '1');
--> error Invalid: Invalid STRING constant (1) for "de" of type decimal
SELECT c, de, to_json(de) AS j FROM t WHERE k = 'de';
--> c int | de decimal | j text
--> 0 | 1 | '1'
--> 1 | 1.50 | '1.50'
--> 2 | 0.0 | '0.0'
--> 3 | 1E+10 | '1E+10'
--> 4 | 1.5E-20 | '1.5E-20'
--> 6 | 123456789012345678901234567890.123456789 | '123456789012345678901234567890.123456789'
INSERT INTO t (k, c, do) VALUES ('do', 0, 1);
INSERT INTO t (k, c, do) VALUES ('do', 1, -0.0);
INSERT INTO t (k, c, do) VALUES ('do', 2, 1.7976931348623157E308);
INSERT INTO t (k, c, do) VALUES ('do', 3, 1e400);
--> error Syntax: Failed parsing statement: [INSERT INTO t (k, c, do) VALUES ('do', 3, 1e400);] reason: NumberFormatException Character I is neither a decimal digit number, decimal point, nor "e" notation exponential mark.
INSERT INTO t (k, c, do) VALUES ('do', 4, 4.9e-324);
INSERT INTO t (k, c, do) VALUES ('do', 5, NaN);
INSERT INTO t (k, c, do) VALUES ('do', 6, -Infinity);
INSERT INTO t (k, c, do) VALUES ('do', 7, Infinity);
INSERT INTO t (k, c, do) VALUES ('do', 8, 0.1);
INSERT INTO t (k, c, do) VALUES ('do', 9, 1e7);
INSERT INTO t (k, c, do) VALUES ('do', 10, 0.0001);
INSERT INTO t (k, c, do) VALUES ('do', 11, '1');
--> error Invalid: Invalid STRING constant (1) for "do" of type double
SELECT c, do, to_json(do) AS j FROM t WHERE k = 'do';
--> c int | do double | j text
--> 0 | 1.0 | '1.0'
--> 1 | -0.0 | '-0.0'
--> 2 | 1.7976931348623157e+308 | '1.7976931348623157E308'
--> 4 | 5e-324 | '4.9E-324'
--> 5 | nan | 'null'
--> 6 | -inf | 'null'
--> 7 | inf | 'null'
--> 8 | 0.1 | '0.1'
--> 9 | 10000000.0 | '1.0E7'
--> 10 | 0.0001 | '1.0E-4'
INSERT INTO t (k, c, f) VALUES ('f', 0, 1);
INSERT INTO t (k, c, f) VALUES ('f', 1, 0.1);
INSERT INTO t (k, c, f) VALUES ('f', 2, 3.4028235e38);
INSERT INTO t (k, c, f) VALUES ('f', 3, 1e39);
INSERT INTO t (k, c, f) VALUES ('f', 4, NaN);
INSERT INTO t (k, c, f) VALUES ('f', 5, 16777217);
INSERT INTO t (k, c, f) VALUES ('f', 6, 1e-46);
SELECT c, f, to_json(f) AS j FROM t WHERE k = 'f';
--> c int | f float | j text
--> 0 | 1.0 | '1.0'
--> 1 | 0.1 | '0.1'
--> 2 | 3.4028234663852886e+38 | '3.4028235E38'
--> 3 | inf | 'null'
--> 4 | nan | 'null'
--> 5 | 16777216.0 | '1.6777216E7'
--> 6 | 0.0 | '0.0'
INSERT INTO t (k, c, da) VALUES ('da', 0, '2021-03-04');
INSERT INTO t (k, c, da) VALUES ('da', 1, '1969-12-31');
INSERT INTO t (k, c, da) VALUES ('da', 2, '0001-01-01');
INSERT INTO t (k, c, da) VALUES ('da', 3, 2147483648);
INSERT INTO t (k, c, da) VALUES ('da', 4, 0);
INSERT INTO t (k, c, da) VALUES ('da', 5, 4294967296);
--> error Invalid: Unable to make unsigned int (for date) from: '4294967296'
INSERT INTO t (k, c, da) VALUES ('da', 6, '2021-02-30');
--> error Invalid: Unable to coerce '2021-02-30' to a formatted date (long)
INSERT INTO t (k, c, da) VALUES ('da', 7, '2021-3-4');
--> error Invalid: Unable to coerce '2021-3-4' to a formatted date (long)
INSERT INTO t (k, c, da) VALUES ('da', 8, '20210304');
INSERT INTO t (k, c, da) VALUES ('da', 9, '');
--> error Invalid: Unable to coerce '' to a formatted date (long)
INSERT INTO t (k, c, da) VALUES ('da', 10, '-5877641-06-23');
INSERT INTO t (k, c, da) VALUES ('da', 11, '+5881580-07-11');
INSERT INTO t (k, c, da) VALUES ('da', 12, -1);
--> error Invalid: Unable to make unsigned int (for date) from: '-1'
SELECT c, da, to_json(da) AS j FROM t WHERE k = 'da';
--> c int | da date | j text
--> 0 | 2021-03-04 | '"2021-03-04"'
--> 1 | 1969-12-31 | '"1969-12-31"'
--> 2 | 0001-01-01 | '"0001-01-01"'
--> 3 | 1970-01-01 | '"1970-01-01"'
--> 4 | -185542587187200000 ms | '"-5877641-06-23"'
--> 8 | -183796416921600000 ms | '"-5822307-05-28"'
--> 10 | -185542587187200000 ms | '"-5877641-06-23"'
--> 11 | 185542587100800000 ms | '"+5881580-07-11"'
INSERT INTO t (k, c, ti) VALUES ('ti', 0, '00:00:00');
INSERT INTO t (k, c, ti) VALUES ('ti', 1, '23:59:59.999999999');
INSERT INTO t (k, c, ti) VALUES ('ti', 2, '8:12:54.1');
INSERT INTO t (k, c, ti) VALUES ('ti', 3, '24:00:00');
--> error Invalid: (TimeType) Unable to coerce '24:00:00' to a formatted time (long)
INSERT INTO t (k, c, ti) VALUES ('ti', 4, '12:60:00');
--> error Invalid: (TimeType) Unable to coerce '12:60:00' to a formatted time (long)
INSERT INTO t (k, c, ti) VALUES ('ti', 5, '12:00');
--> error Invalid: (TimeType) Unable to coerce '12:00' to a formatted time (long)
INSERT INTO t (k, c, ti) VALUES ('ti', 6, 123);
INSERT INTO t (k, c, ti) VALUES ('ti', 7, 86400000000000);
--> error Invalid: Unable to make long (for time) from: '86400000000000'
INSERT INTO t (k, c, ti) VALUES ('ti', 8, '12:00:00.1234567890');
--> error Invalid: (TimeType) Unable to coerce '12:00:00.1234567890' to a formatted time (long)
INSERT INTO t (k, c, ti) VALUES ('ti', 9, '');
--> error Invalid: (TimeType) Unable to coerce '' to a formatted time (long)
INSERT INTO t (k, c, ti) VALUES ('ti', 10, -1);
--> error Invalid: Unable to make long (for time) from: '-1'
SELECT c, ti, to_json(ti) AS j FROM t WHERE k = 'ti';
--> c int | ti time | j text
--> 0 | 00:00:00.000000000 | '"00:00:00.000000000"'
--> 1 | 23:59:59.999999999 | '"23:59:59.999999999"'
--> 2 | 08:12:54.100000000 | '"08:12:54.100000000"'
--> 6 | 00:00:00.000000123 | '"00:00:00.000000123"'
INSERT INTO t (k, c, ts) VALUES ('ts', 0, 0);
INSERT INTO t (k, c, ts) VALUES ('ts', 1, -1);
INSERT INTO t (k, c, ts) VALUES ('ts', 2, '2021-03-04');
INSERT INTO t (k, c, ts) VALUES ('ts', 3, '2021-03-04 05:06');
INSERT INTO t (k, c, ts) VALUES ('ts', 4, '2021-03-04T05:06:07Z');
INSERT INTO t (k, c, ts) VALUES ('ts', 5, '2021-03-04 05:06:07.089+0530');
INSERT INTO t (k, c, ts) VALUES ('ts', 6, '2021-03-04T05:06:07.1-05:00');
INSERT INTO t (k, c, ts) VALUES ('ts', 7, '2021-03-04+02');
INSERT INTO t (k, c, ts) VALUES ('ts', 8, '2021-03-04 05:06:07 UTC');
INSERT INTO t (k, c, ts) VALUES ('ts', 9, '2021-03-04 05:06:07.123456');
INSERT INTO t (k, c, ts) VALUES ('ts', 10, '1614834367000');
INSERT INTO t (k, c, ts) VALUES ('ts', 11, '');
INSERT INTO t (k, c, ts) VALUES ('ts', 12, '2021-13-04');
--> error Invalid: Unable to parse a date/time from '2021-13-04'
INSERT INTO t (k, c, ts) VALUES ('ts', 13, 'yesterday');
--> error Invalid: Unable to parse a date/time from 'yesterday'
INSERT INTO t (k, c, ts) VALUES ('ts', 14, 1.5);
--> error Invalid: Invalid FLOAT constant (1.5) for "ts" of type timestamp
INSERT INTO t (k, c, ts) VALUES ('ts', 15, '2021-03-04 05:06:07 America/Lima');
INSERT INTO t (k, c, ts) VALUES ('ts', 16, '2021-3-4');
--> error Invalid: Unable to parse a date/time from '2021-3-4'
INSERT INTO t (k, c, ts) VALUES ('ts', 17, '2021-03-04 05:06:07 PST');
SELECT c, ts, to_json(ts) AS j FROM t WHERE k = 'ts';
--> c int | ts timestamp | j text
--> 0 | 1970-01-01T00:00:00.000Z | '"1970-01-01 00:00:00.000Z"'
--> 1 | 1969-12-31T23:59:59.999Z | '"1969-12-31 23:59:59.999Z"'
--> 2 | 2021-03-04T00:00:00.000Z | '"2021-03-04 00:00:00.000Z"'
--> 3 | 2021-03-04T05:06:00.000Z | '"2021-03-04 05:06:00.000Z"'
--> 4 | 2021-03-04T05:06:07.000Z | '"2021-03-04 05:06:07.000Z"'
--> 5 | 2021-03-03T23:36:07.089Z | '"2021-03-03 23:36:07.089Z"'
--> 6 | 2021-03-04T10:06:07.100Z | '"2021-03-04 10:06:07.100Z"'
--> 7 | 2021-03-03T22:00:00.000Z | '"2021-03-03 22:00:00.000Z"'
--> 8 | 2021-03-04T05:06:07.000Z | '"2021-03-04 05:06:07.000Z"'
--> 9 | 2021-03-04T05:06:07.123Z | '"2021-03-04 05:06:07.123Z"'
--> 10 | 2021-03-04T05:06:07.000Z | '"2021-03-04 05:06:07.000Z"'
--> 11 | empty | 'null'
--> 15 | 2021-03-04T10:06:07.000Z | '"2021-03-04 10:06:07.000Z"'
--> 17 | 2021-03-04T13:06:07.000Z | '"2021-03-04 13:06:07.000Z"'
INSERT INTO t (k, c, du) VALUES ('du', 0, 1h30m);
INSERT INTO t (k, c, du) VALUES ('du', 1, -2mo3d);
INSERT INTO t (k, c, du) VALUES ('du', 2, 1y2mo3w4d5h6m7s8ms9us10ns);
INSERT INTO t (k, c, du) VALUES ('du', 3, P1Y2M3DT4H5M6S);
INSERT INTO t (k, c, du) VALUES ('du', 4, P2W);
INSERT INTO t (k, c, du) VALUES ('du', 5, P0001-02-03T04:05:06);
INSERT INTO t (k, c, du) VALUES ('du', 6, 0s);
INSERT INTO t (k, c, du) VALUES ('du', 7, 1µs);
INSERT INTO t (k, c, du) VALUES ('du', 8, 1m1h);
--> error Invalid: Invalid duration. The minutes should be after hours
INSERT INTO t (k, c, du) VALUES ('du', 9, 1);
--> error Invalid: Unable to convert '1' to a duration
INSERT INTO t (k, c, du) VALUES ('du', 10, '1h');
--> error Invalid: Invalid STRING constant (1h) for "du" of type duration
INSERT INTO t (k, c, du) VALUES ('du', 11, 3000000000d);
--> error Invalid: Invalid duration. The total number of days must be less or equal to 2147483647
INSERT INTO t (k, c, du) VALUES ('du', 12, 1H);
SELECT c, du, to_json(du) AS j FROM t WHERE k = 'du';
--> c int | du duration | j text
--> 0 | 0mo0d5400000000000ns | '"1h30m"'
--> 1 | -2mo-3d0ns | '"-2mo3d"'
--> 2 | 14mo25d18367008009010ns | '"1y2mo25d5h6m7s8ms9us10ns"'
--> 3 | 14mo3d14706000000000ns | '"1y2mo3d4h5m6s"'
--> 4 | 0mo14d0ns | '"14d"'
--> 5 | 14mo3d14706000000000ns | '"1y2mo3d4h5m6s"'
--> 6 | 0mo0d0ns | '""'
--> 7 | 0mo0d1000ns | '"1us"'
--> 12 | 0mo0d3600000000000ns | '"1h"'
INSERT INTO t (k, c, ip) VALUES ('ip', 0, '127.0.0.1');
INSERT INTO t (k, c, ip) VALUES ('ip', 1, '::1');
INSERT INTO t (k, c, ip) VALUES ('ip', 2, '2001:db8::ff00:42:8329');
INSERT INTO t (k, c, ip) VALUES ('ip', 3, '::ffff:1.2.3.4');
INSERT INTO t (k, c, ip) VALUES ('ip', 4, '');
INSERT INTO t (k, c, ip) VALUES ('ip', 5, 1);
--> error Invalid: Invalid INTEGER constant (1) for "ip" of type inet
SELECT c, ip, to_json(ip) AS j FROM t WHERE k = 'ip';
--> c int | ip inet | j text
--> 0 | 127.0.0.1 | '"127.0.0.1"'
--> 1 | ::1 | '"0:0:0:0:0:0:0:1"'
--> 2 | 2001:db8::ff00:42:8329 | '"2001:db8:0:0:0:ff00:42:8329"'
--> 3 | 1.2.3.4 | '"1.2.3.4"'
--> 4 | empty | 'null'
INSERT INTO t (k, c, u) VALUES ('u', 0, 123e4567-e89b-42d3-a456-426614174000);
INSERT INTO t (k, c, u) VALUES ('u', 1, 123E4567-E89B-12D3-A456-426614174000);
INSERT INTO t (k, c, u) VALUES ('u', 2, '123e4567-e89b-42d3-a456-426614174000');
--> error Invalid: Invalid STRING constant (123e4567-e89b-42d3-a456-426614174000) for "u" of type uuid
SELECT c, u, to_json(u) AS j FROM t WHERE k = 'u';
--> c int | u uuid | j text
--> 0 | 123e4567-e89b-42d3-a456-426614174000 | '"123e4567-e89b-42d3-a456-426614174000"'
--> 1 | 123e4567-e89b-12d3-a456-426614174000 | '"123e4567-e89b-12d3-a456-426614174000"'
INSERT INTO t (k, c, tu) VALUES ('tu', 0, 50554d6e-29bb-11e5-b345-feff819cdc9f);
INSERT INTO t (k, c, tu) VALUES ('tu', 1, 123e4567-e89b-42d3-a456-426614174000);
--> error Invalid: TimeUUID supports only version 1 UUIDs
SELECT c, tu, to_json(tu) AS j FROM t WHERE k = 'tu';
--> c int | tu timeuuid | j text
--> 0 | 50554d6e-29bb-11e5-b345-feff819cdc9f | '"50554d6e-29bb-11e5-b345-feff819cdc9f"'
SELECT * FROM t WHERE k = 'none';
--> k text | c int | a ascii | bi bigint | bl blob | bo boolean | da date | de decimal | do double | du duration | f float | i int | ip inet | si smallint | te text | ti time | ts timestamp | tu timeuuid | ty tinyint | u uuid | vc text | vi varint

-- A bound value is checked against its type.
--! bind 0x01
UPDATE t SET i = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 4 or 0 byte int (1)
--! bind 1
UPDATE t SET bi = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 8 or 0 byte long (4)
--! bind 0xff
UPDATE t SET te = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: String didn't validate.
--! bind 0x80
UPDATE t SET a = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Invalid byte for ascii: -128
--! bind 0x00
UPDATE t SET u = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: UUID should be 16 or 0 bytes (1)
--! bind 0x123e4567e89b42d3a456426614174000
UPDATE t SET tu = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Invalid version for TimeUUID type: 0x1
--! bind 0x0102
UPDATE t SET ip = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 4 or 16 byte inetaddress; got 0102
--! bind 0x0101
UPDATE t SET bo = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 1 or 0 byte value (2)
--! bind 1
UPDATE t SET do = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 8 or 0 byte value for a double (4)
--! bind 1L
UPDATE t SET f = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 4 or 0 byte value for a float (8)
--! bind 0x00
UPDATE t SET de = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 0 or at least 4 bytes (1)
--! bind 1L
UPDATE t SET da = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 4 byte long for date (8)
--! bind 1
UPDATE t SET ti = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 8 byte long for time (4)
--! bind 1
UPDATE t SET ts = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 8 or 0 byte long for date (4)
--! bind 1
UPDATE t SET si = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 2 bytes for a smallint (4)
--! bind 1
UPDATE t SET ty = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 1 byte for a tinyint (4)
--! bind 0x02
UPDATE t SET du = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected at least 3 bytes for a duration (1)
--! bind 0x020300
UPDATE t SET du = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: The duration months, days and nanoseconds must be all of the same sign (1, -2, 0)
--! bind 0x
UPDATE t SET i = ? WHERE k = 'bound' AND c = 0;
--! bind 0x
UPDATE t SET si = ? WHERE k = 'bound' AND c = 0;
--> error Invalid: Expected 2 bytes for a smallint (0)
SELECT i, si FROM t WHERE k = 'bound';
--> i int | si smallint
--> empty | null
