-- The many ways to write a timestamp, a date, a time and a duration, and arithmetic on them.
CREATE TABLE t (k int PRIMARY KEY, ts timestamp, da date, ti time, du duration, tu timeuuid);
INSERT INTO t (k) VALUES (1);
SELECT (timestamp) '2024-02-29T12:30', (timestamp) '2024-02-29T12:30:15', (timestamp) '2024-02-29 12:30:15.5', (timestamp) '2024-02-29 12:30:15.123456' FROM t;
--> (timestamp)'2024-02-29T12:30' timestamp | (timestamp)'2024-02-29T12:30:15' timestamp | (timestamp)'2024-02-29 12:30:15.5' timestamp | (timestamp)'2024-02-29 12:30:15.123456' timestamp
--> 2024-02-29T12:30:00.000Z | 2024-02-29T12:30:15.000Z | 2024-02-29T12:30:15.500Z | 2024-02-29T12:30:15.123Z
SELECT (timestamp) '2024-02-29 12:30+01', (timestamp) '2024-02-29 12:30+0130', (timestamp) '2024-02-29 12:30-01:30', (timestamp) '2024-02-29+0100' FROM t;
--> (timestamp)'2024-02-29 12:30+01' timestamp | (timestamp)'2024-02-29 12:30+0130' timestamp | (timestamp)'2024-02-29 12:30-01:30' timestamp | (timestamp)'2024-02-29+0100' timestamp
--> 2024-02-29T11:30:00.000Z | 2024-02-29T11:00:00.000Z | 2024-02-29T14:00:00.000Z | 2024-02-28T23:00:00.000Z
SELECT (timestamp) '2024-02-29 12:30:00 UTC', (timestamp) '2024-02-29 12:30:00 +0100', (timestamp) '2024-02-29T12:30:00.000000000Z' FROM t;
--> (timestamp)'2024-02-29 12:30:00 UTC' timestamp | (timestamp)'2024-02-29 12:30:00 +0100' timestamp | (timestamp)'2024-02-29T12:30:00.000000000Z' timestamp
--> 2024-02-29T12:30:00.000Z | 2024-02-29T11:30:00.000Z | 2024-02-29T12:30:00.000Z
SELECT (timestamp) '2024-07-01 12:30:00 America/Lima', (timestamp) '2024-07-01 12:30:00 Europe/Madrid' FROM t;
--> (timestamp)'2024-07-01 12:30:00 America/Lima' timestamp | (timestamp)'2024-07-01 12:30:00 Europe/Madrid' timestamp
--> 2024-07-01T17:30:00.000Z | 2024-07-01T10:30:00.000Z
SELECT (timestamp) '2024-01-01 12:30:00 PST' FROM t;
--> (timestamp)'2024-01-01 12:30:00 PST' timestamp
--> 2024-01-01T20:30:00.000Z
SELECT (timestamp) '2024-07-01 12:30:00 EDT' FROM t;
--> (timestamp)'2024-07-01 12:30:00 EDT' timestamp
--> 2024-07-01T16:30:00.000Z
SELECT (timestamp) '2024-01-01 12:30:00 GMT+02:00' FROM t;
--> (timestamp)'2024-01-01 12:30:00 GMT+02:00' timestamp
--> 2024-01-01T10:30:00.000Z
SELECT (timestamp) '2024-01-01 12:30:00 CET' FROM t;
--> (timestamp)'2024-01-01 12:30:00 CET' timestamp
--> 2024-01-01T11:30:00.000Z
SELECT (timestamp) '2024-01-01 12:30:00.000000+0000' FROM t;
--> (timestamp)'2024-01-01 12:30:00.000000+0000' timestamp
--> 2024-01-01T12:30:00.000Z
SELECT (timestamp) '2024-01-01 12:30:00+00:00:00' FROM t;
--> error Invalid: Unable to parse a date/time from '2024-01-01 12:30:00+00:00:00'
SELECT (timestamp) '2024-01-01T12:30:00+01:00[Europe/Paris]' FROM t;
--> error Invalid: Unable to parse a date/time from '2024-01-01T12:30:00+01:00[Europe/Paris]'
SELECT (timestamp) '2024-1-1' FROM t;
--> error Invalid: Unable to parse a date/time from '2024-1-1'
SELECT (timestamp) '2024-01-01 1:02' FROM t;
--> (timestamp)'2024-01-01 1:02' timestamp
--> 2024-01-01T01:02:00.000Z
SELECT (timestamp) '2024-01-01 12' FROM t;
--> error Invalid: Unable to parse a date/time from '2024-01-01 12'
SELECT (timestamp) '2023-02-30' FROM t;
--> (timestamp)'2023-02-30' timestamp
--> 2023-02-28T00:00:00.000Z
SELECT (timestamp) '2024-01-01 24:00' FROM t;
--> (timestamp)'2024-01-01 24:00' timestamp
--> 2024-01-02T00:00:00.000Z
SELECT (timestamp) '2024-01-01 12:30:60' FROM t;
--> error Invalid: Unable to parse a date/time from '2024-01-01 12:30:60'
SELECT (timestamp) '2024-01-01t12:30z' FROM t;
--> error Invalid: Unable to parse a date/time from '2024-01-01t12:30z'
SELECT (timestamp) ' 2024-01-01' FROM t;
--> error Invalid: Unable to parse a date/time from ' 2024-01-01'
SELECT (timestamp) '1700000000000', (timestamp) '-1', (timestamp) '0001-01-01', (timestamp) '9999-12-31 23:59:59.999' FROM t;
--> (timestamp)'1700000000000' timestamp | (timestamp)'-1' timestamp | (timestamp)'0001-01-01' timestamp | (timestamp)'9999-12-31 23:59:59.999' timestamp
--> 2023-11-14T22:13:20.000Z | 1969-12-31T23:59:59.999Z | 0001-01-01T00:00:00.000Z | 9999-12-31T23:59:59.999Z
SELECT (timestamp) '99999999999999999999' FROM t;
--> error Invalid: Unable to make long (for date) from: '99999999999999999999'
SELECT (date) '2147483648', (date) 2147483649, (date) '0001-01-01', (date) '1582-10-10' FROM t;
--> (date)'2147483648' date | (date)2147483649 date | (date)'0001-01-01' date | (date)'1582-10-10' date
--> 1970-01-01 | 1970-01-02 | 0001-01-01 | 1582-10-10
SELECT (date) '2024-2-9' FROM t;
--> error Invalid: Unable to coerce '2024-2-9' to a formatted date (long)
SELECT (date) '2023-02-29' FROM t;
--> error Invalid: Unable to coerce '2023-02-29' to a formatted date (long)
SELECT (date) '2024-02-29 00:00' FROM t;
--> error Invalid: Unable to coerce '2024-02-29 00:00' to a formatted date (long)
SELECT (date) 4294967296 FROM t;
--> error Invalid: Unable to make unsigned int (for date) from: '4294967296'
SELECT (date) -1 FROM t;
--> error Invalid: Unable to make unsigned int (for date) from: '-1'
SELECT to_json((date) 0), to_json((date) 4294967295), to_json((timestamp) 253402300800000), to_json((timestamp) -62198755200000) FROM t;
--> system.to_json((date)0) text | system.to_json((date)4294967295) text | system.to_json((timestamp)253402300800000) text | system.to_json((timestamp)-62198755200000) text
--> '"-5877641-06-23"' | '"+5881580-07-11"' | '"+10000-01-01 00:00:00.000Z"' | '"0002-01-01 00:00:00.000Z"'
SELECT cast((timestamp) 253402300800000 AS text), cast((timestamp) -62198755200000 AS text), to_json((timestamp) -9223372036854775808) FROM t;
--> cast((timestamp)253402300800000 as text) text | cast((timestamp)-62198755200000 as text) text | system.to_json((timestamp)-9223372036854775808) text
--> '+10000-01-01T00:00:00.000Z' | '0002-01-01T00:00:00.000Z' | '"+292275056-05-16 16:47:04.192Z"'
SELECT (time) '1:2:3', (time) '01:02:03.4', (time) '1000', (time) 86399999999999 FROM t;
--> (time)'1:2:3' time | (time)'01:02:03.4' time | (time)'1000' time | (time)86399999999999 time
--> 01:02:03.000000000 | 01:02:03.400000000 | 00:00:00.000001000 | 23:59:59.999999999
SELECT (time) '12:30' FROM t;
--> error Invalid: (TimeType) Unable to coerce '12:30' to a formatted time (long)
SELECT (time) '24:00:00' FROM t;
--> error Invalid: (TimeType) Unable to coerce '24:00:00' to a formatted time (long)
SELECT (time) '01:02:03.1234567890' FROM t;
--> error Invalid: (TimeType) Unable to coerce '01:02:03.1234567890' to a formatted time (long)
SELECT (time) 86400000000000 FROM t;
--> error Invalid: Unable to make long (for time) from: '86400000000000'
SELECT (duration) 1y2mo3w4d5h6m7s8ms9us10ns, (duration) 1µs, (duration) -1h30m FROM t;
--> (duration)1y2mo3w4d5h6m7s8ms9us10ns duration | (duration)1µs duration | (duration)-1h30m duration
--> 14mo25d18367008009010ns | 0mo0d1000ns | 0mo0d-5400000000000ns
SELECT (duration) P1Y2M3DT4H5M6S, (duration) P2W, (duration) PT5M, (duration) P0001-02-03T04:05:06, (duration) -P1D FROM t;
--> (duration)P1Y2M3DT4H5M6S duration | (duration)P2W duration | (duration)PT5M duration | (duration)P0001-02-03T04:05:06 duration | (duration)-P1D duration
--> 14mo3d14706000000000ns | 0mo14d0ns | 0mo0d300000000000ns | 14mo3d14706000000000ns | 0mo-1d0ns
SELECT (duration) 1m1h FROM t;
--> error Invalid: Invalid duration. The minutes should be after hours
SELECT (duration) 1h1h FROM t;
--> error Invalid: Invalid duration. The hours are specified multiple times
SELECT (duration) 1 FROM t;
--> error Invalid: Unable to convert '1' to a duration
SELECT (duration) '1h' FROM t;
--> error Invalid: Cannot assign value (duration)'1h' to (duration)'1h' of type duration
SELECT (duration) 200000000y FROM t;
--> error Invalid: Invalid duration. The total number of months must be less or equal to 2147483647
SELECT (duration) 3000000h FROM t;
--> error Invalid: Invalid duration. The total number of nanoseconds must be less or equal to 2147483647
SELECT (timestamp) '2024-01-31' + 1mo, (timestamp) '2024-03-31' - 1mo1d, (date) '2024-02-29' + 1y, (date) '2024-02-29' - 4w FROM t;
--> (timestamp)'2024-01-31' + 1mo timestamp | (timestamp)'2024-03-31' - 1mo1d timestamp | (date)'2024-02-29' + 1y date | (date)'2024-02-29' - 4w date
--> 2024-02-29T00:00:00.000Z | 2024-02-28T00:00:00.000Z | 2025-02-28 | 2024-02-01
SELECT to_date((timestamp) -1), to_unix_timestamp((date) '1969-12-31'), to_timestamp(max_timeuuid('2024-01-01 00:00:00.001Z')) FROM t;
--> system.to_date((timestamp)-1) date | system.to_unix_timestamp((date)'1969-12-31') bigint | system.to_timestamp(system.max_timeuuid('2024-01-01 00:00:00.001Z')) timestamp
--> 1970-01-01 | -86400000 | 2024-01-01T00:00:00.001Z
SELECT cast((timestamp) 0 AS text), cast((date) '2024-02-29' AS text), cast((time) '01:02:03' AS text), to_json((duration) -90m) FROM t;
--> cast((timestamp)0 as text) text | cast((date)'2024-02-29' as text) text | cast((time)'01:02:03' as text) text | system.to_json((duration)-90m) text
--> '1970-01-01T00:00:00.000Z' | '2024-02-29' | '01:02:03.000000000' | '"-1h30m"'
SELECT floor((timestamp) '2024-02-29 12:34:56Z', 15m), floor((date) '2024-02-29', 1mo), floor((time) '12:34:56', 10m), floor((date) '2024-02-29', 7d, '2024-01-01') FROM t;
--> system.floor((timestamp)'2024-02-29 12:34:56Z', 15m) timestamp | system.floor((date)'2024-02-29', 1mo) date | system.floor((time)'12:34:56', 10m) time | system.floor((date)'2024-02-29', 7d, '2024-01-01') date
--> 2024-02-29T12:30:00.000Z | 2024-02-01 | 12:30:00.000000000 | 2024-02-26
SELECT floor((timestamp) '2024-02-29 12:34:56Z', 3mo, '2023-01-31'), floor((timestamp) '2024-02-29 12:34:56Z', 1mo1d1h) FROM t;
--> system.floor((timestamp)'2024-02-29 12:34:56Z', 3mo, '2023-01-31') timestamp | system.floor((timestamp)'2024-02-29 12:34:56Z', 1mo1d1h) timestamp
--> 2024-01-31T00:00:00.000Z | 2024-02-14T04:00:00.000Z
--! bind 0x020100
INSERT INTO t (k, du) VALUES (2, ?);
--> error Invalid: The duration months, days and nanoseconds must be all of the same sign (1, -1, 0)
--! bind 0x0202
INSERT INTO t (k, du) VALUES (2, ?);
--> error Invalid: Expected at least 3 bytes for a duration (2)
--! bind 0xf8ffffffffff0000
INSERT INTO t (k, du) VALUES (2, ?);
--> error Invalid: The duration months must be a 32 bits integer but was: -549755813888
--! bind 1
INSERT INTO t (k, ts) VALUES (2, ?);
--> error Invalid: Expected 8 or 0 byte long for date (4)
--! bind 1L
INSERT INTO t (k, da) VALUES (2, ?);
--> error Invalid: Expected 4 byte long for date (8)
--! bind 1
INSERT INTO t (k, ti) VALUES (2, ?);
--> error Invalid: Expected 8 byte long for time (4)
--! bind 0x00000000000040008000000000000001
INSERT INTO t (k, tu) VALUES (2, ?);
--> error Invalid: Invalid version for TimeUUID type: 0x0
