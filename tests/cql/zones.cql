-- A zone's name stands for a place, whose clock on that date decides the offset.
CREATE TABLE t (name text PRIMARY KEY, january timestamp, july timestamp);
INSERT INTO t (name, january, july) VALUES ('PET', '2021-01-15 12:00 PET', '2021-07-15T12:00:00.5 PET');
INSERT INTO t (name, january, july) VALUES ('COT', '2021-01-15 12:00 COT', '2021-07-15T12:00:00.5 COT');
INSERT INTO t (name, january, july) VALUES ('ART', '2021-01-15 12:00 ART', '2021-07-15T12:00:00.5 ART');
INSERT INTO t (name, january, july) VALUES ('BRT', '2021-01-15 12:00 BRT', '2021-07-15T12:00:00.5 BRT');
INSERT INTO t (name, january, july) VALUES ('CLT', '2021-01-15 12:00 CLT', '2021-07-15T12:00:00.5 CLT');
INSERT INTO t (name, january, july) VALUES ('BOT', '2021-01-15 12:00 BOT', '2021-07-15T12:00:00.5 BOT');
INSERT INTO t (name, january, july) VALUES ('VET', '2021-01-15 12:00 VET', '2021-07-15T12:00:00.5 VET');
INSERT INTO t (name, january, july) VALUES ('UYT', '2021-01-15 12:00 UYT', '2021-07-15T12:00:00.5 UYT');
INSERT INTO t (name, january, july) VALUES ('ECT', '2021-01-15 12:00 ECT', '2021-07-15T12:00:00.5 ECT');
INSERT INTO t (name, january, july) VALUES ('BST', '2021-01-15 12:00 BST', '2021-07-15T12:00:00.5 BST');
INSERT INTO t (name, january, july) VALUES ('IST', '2021-01-15 12:00 IST', '2021-07-15T12:00:00.5 IST');
INSERT INTO t (name, january, july) VALUES ('EST', '2021-01-15 12:00 EST', '2021-07-15T12:00:00.5 EST');
INSERT INTO t (name, january, july) VALUES ('EDT', '2021-01-15 12:00 EDT', '2021-07-15T12:00:00.5 EDT');
INSERT INTO t (name, january, july) VALUES ('HST', '2021-01-15 12:00 HST', '2021-07-15T12:00:00.5 HST');
INSERT INTO t (name, january, july) VALUES ('AKST', '2021-01-15 12:00 AKST', '2021-07-15T12:00:00.5 AKST');
INSERT INTO t (name, january, july) VALUES ('MSK', '2021-01-15 12:00 MSK', '2021-07-15T12:00:00.5 MSK');
INSERT INTO t (name, january, july) VALUES ('CET', '2021-01-15 12:00 CET', '2021-07-15T12:00:00.5 CET');
INSERT INTO t (name, january, july) VALUES ('WET', '2021-01-15 12:00 WET', '2021-07-15T12:00:00.5 WET');
INSERT INTO t (name, january, july) VALUES ('EET', '2021-01-15 12:00 EET', '2021-07-15T12:00:00.5 EET');
INSERT INTO t (name, january, july) VALUES ('SAST', '2021-01-15 12:00 SAST', '2021-07-15T12:00:00.5 SAST');
INSERT INTO t (name, january, july) VALUES ('HKT', '2021-01-15 12:00 HKT', '2021-07-15T12:00:00.5 HKT');
INSERT INTO t (name, january, july) VALUES ('SGT', '2021-01-15 12:00 SGT', '2021-07-15T12:00:00.5 SGT');
INSERT INTO t (name, january, july) VALUES ('NZDT', '2021-01-15 12:00 NZDT', '2021-07-15T12:00:00.5 NZDT');
INSERT INTO t (name, january, july) VALUES ('AEDT', '2021-01-15 12:00 AEDT', '2021-07-15T12:00:00.5 AEDT');
INSERT INTO t (name, january, july) VALUES ('ACST', '2021-01-15 12:00 ACST', '2021-07-15T12:00:00.5 ACST');
INSERT INTO t (name, january, july) VALUES ('ChST', '2021-01-15 12:00 ChST', '2021-07-15T12:00:00.5 ChST');
INSERT INTO t (name, january, july) VALUES ('UT', '2021-01-15 12:00 UT', '2021-07-15T12:00:00.5 UT');
INSERT INTO t (name, january, july) VALUES ('GMT0', '2021-01-15 12:00 GMT0', '2021-07-15T12:00:00.5 GMT0');
INSERT INTO t (name, january, july) VALUES ('Z', '2021-01-15 12:00 Z', '2021-07-15T12:00:00.5 Z');
INSERT INTO t (name, january, july) VALUES ('Peru Time', '2021-01-15 12:00 Peru Time', '2021-07-15T12:00:00.5 Peru Time');
INSERT INTO t (name, january, july) VALUES ('Pacific Standard Time', '2021-01-15 12:00 Pacific Standard Time', '2021-07-15T12:00:00.5 Pacific Standard Time');
INSERT INTO t (name, january, july) VALUES ('Central European Summer Time', '2021-01-15 12:00 Central European Summer Time', '2021-07-15T12:00:00.5 Central European Summer Time');
INSERT INTO t (name, january, july) VALUES ('Coordinated Universal Time', '2021-01-15 12:00 Coordinated Universal Time', '2021-07-15T12:00:00.5 Coordinated Universal Time');
INSERT INTO t (name, january, july) VALUES ('Greenwich Mean Time', '2021-01-15 12:00 Greenwich Mean Time', '2021-07-15T12:00:00.5 Greenwich Mean Time');
INSERT INTO t (name, january, july) VALUES ('India Standard Time', '2021-01-15 12:00 India Standard Time', '2021-07-15T12:00:00.5 India Standard Time');
INSERT INTO t (name, january, july) VALUES ('UT+03:00', '2021-01-15 12:00 UT+03:00', '2021-07-15T12:00:00.5 UT+03:00');
INSERT INTO t (name, january, july) VALUES ('GMT-05:00', '2021-01-15 12:00 GMT-05:00', '2021-07-15T12:00:00.5 GMT-05:00');
INSERT INTO t (name, january, july) VALUES ('UTC+05:30:15', '2021-01-15 12:00 UTC+05:30:15', '2021-07-15T12:00:00.5 UTC+05:30:15');
INSERT INTO t (name, january, july) VALUES ('+05:30:15', '2021-01-15 12:00 +05:30:15', '2021-07-15T12:00:00.5 +05:30:15');
INSERT INTO t (name, january, july) VALUES ('America/Lima', '2021-01-15 12:00 America/Lima', '2021-07-15T12:00:00.5 America/Lima');
INSERT INTO t (name, january, july) VALUES ('US/Eastern', '2021-01-15 12:00 US/Eastern', '2021-07-15T12:00:00.5 US/Eastern');
INSERT INTO t (name, january, july) VALUES ('EST5EDT', '2021-01-15 12:00 EST5EDT', '2021-07-15T12:00:00.5 EST5EDT');
INSERT INTO t (name, january, july) VALUES ('Etc/UTC', '2021-01-15 12:00 Etc/UTC', '2021-07-15T12:00:00.5 Etc/UTC');
INSERT INTO t (name, january) VALUES ('a date alone', '2021-01-15 PET');
INSERT INTO t JSON '{"name": "in JSON", "july": "1990-02-01 12:00 PET"}';
SELECT * FROM t;
--> name text | january timestamp | july timestamp
--> 'America/Lima' | 2021-01-15T17:00:00.000Z | 2021-07-15T17:00:00.500Z
--> 'US/Eastern' | 2021-01-15T17:00:00.000Z | 2021-07-15T16:00:00.500Z
--> 'UT' | 2021-01-15T12:00:00.000Z | 2021-07-15T12:00:00.500Z
--> 'VET' | 2021-01-15T16:00:00.000Z | 2021-07-15T16:00:00.500Z
--> 'EET' | 2021-01-15T10:00:00.000Z | 2021-07-15T09:00:00.500Z
--> 'in JSON' | null | 1990-02-01T16:00:00.000Z
--> 'PET' | 2021-01-15T17:00:00.000Z | 2021-07-15T17:00:00.500Z
--> '+05:30:15' | 2021-01-15T06:29:45.000Z | 2021-07-15T06:29:45.500Z
--> 'Greenwich Mean Time' | 2021-01-15T12:00:00.000Z | 2021-07-15T12:00:00.500Z
--> 'ACST' | 2021-01-15T17:00:00.000Z | 2021-07-15T17:00:00.500Z
--> 'UT+03:00' | 2021-01-15T09:00:00.000Z | 2021-07-15T09:00:00.500Z
--> 'ChST' | 2021-01-15T02:00:00.000Z | 2021-07-15T02:00:00.500Z
--> 'MSK' | 2021-01-15T09:00:00.000Z | 2021-07-15T09:00:00.500Z
--> 'HKT' | 2021-01-15T04:00:00.000Z | 2021-07-15T04:00:00.500Z
--> 'HST' | 2021-01-15T22:00:00.000Z | 2021-07-15T22:00:00.500Z
--> 'ART' | 2021-01-15T15:00:00.000Z | 2021-07-15T15:00:00.500Z
--> 'COT' | 2021-01-15T17:00:00.000Z | 2021-07-15T17:00:00.500Z
--> 'WET' | 2021-01-15T12:00:00.000Z | 2021-07-15T11:00:00.500Z
--> 'UTC+05:30:15' | 2021-01-15T06:29:45.000Z | 2021-07-15T06:29:45.500Z
--> 'AKST' | 2021-01-15T21:00:00.000Z | 2021-07-15T20:00:00.500Z
--> 'BRT' | 2021-01-15T15:00:00.000Z | 2021-07-15T15:00:00.500Z
--> 'EDT' | 2021-01-15T17:00:00.000Z | 2021-07-15T16:00:00.500Z
--> 'BOT' | 2021-01-15T16:00:00.000Z | 2021-07-15T16:00:00.500Z
--> 'UYT' | 2021-01-15T15:00:00.000Z | 2021-07-15T15:00:00.500Z
--> 'NZDT' | 2021-01-14T23:00:00.000Z | 2021-07-15T00:00:00.500Z
--> 'Peru Time' | 2021-01-15T17:00:00.000Z | 2021-07-15T17:00:00.500Z
--> 'Central European Summer Time' | 2021-01-15T11:00:00.000Z | 2021-07-15T10:00:00.500Z
--> 'EST5EDT' | 2021-01-15T17:00:00.000Z | 2021-07-15T16:00:00.500Z
--> 'GMT0' | 2021-01-15T12:00:00.000Z | 2021-07-15T12:00:00.500Z
--> 'GMT-05:00' | 2021-01-15T17:00:00.000Z | 2021-07-15T17:00:00.500Z
--> 'Coordinated Universal Time' | 2021-01-15T12:00:00.000Z | 2021-07-15T12:00:00.500Z
--> 'SAST' | 2021-01-15T10:00:00.000Z | 2021-07-15T10:00:00.500Z
--> 'a date alone' | 2021-01-15T05:00:00.000Z | null
--> 'CET' | 2021-01-15T11:00:00.000Z | 2021-07-15T10:00:00.500Z
--> 'India Standard Time' | 2021-01-15T06:30:00.000Z | 2021-07-15T06:30:00.500Z
--> 'EST' | 2021-01-15T17:00:00.000Z | 2021-07-15T16:00:00.500Z
--> 'IST' | 2021-01-15T12:00:00.000Z | 2021-07-15T12:00:00.500Z
--> 'ECT' | 2021-01-15T17:00:00.000Z | 2021-07-15T17:00:00.500Z
--> 'BST' | 2021-01-15T01:00:00.000Z | 2021-07-15T01:00:00.500Z
--> 'Pacific Standard Time' | 2021-01-15T20:00:00.000Z | 2021-07-15T19:00:00.500Z
--> 'Z' | 2021-01-15T12:00:00.000Z | 2021-07-15T12:00:00.500Z
--> 'CLT' | 2021-01-15T15:00:00.000Z | 2021-07-15T15:00:00.500Z
--> 'Etc/UTC' | 2021-01-15T12:00:00.000Z | 2021-07-15T12:00:00.500Z
--> 'SGT' | 2021-01-15T04:00:00.000Z | 2021-07-15T04:00:00.500Z
--> 'AEDT' | 2021-01-15T01:00:00.000Z | 2021-07-15T02:00:00.500Z
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 pet');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 pet'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 XYZ');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 XYZ'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 PNT');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 PNT'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 Peru time');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 Peru time'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 GMT+5');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 GMT+5'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 GMT+0500');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 GMT+0500'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 UTC+05');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 UTC+05'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 Factory');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 Factory'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00 ROC');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00 ROC'
INSERT INTO t (name, july) VALUES ('unknown', '2021-07-15 12:00PET');
--> error Invalid: Unable to parse a date/time from '2021-07-15 12:00PET'
