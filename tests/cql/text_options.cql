-- SAI's options for text: a value and what is asked for are both transformed, and then compared.
CREATE TABLE t (k int, c int, low text, nfc text, plain text, every text, exact text, code ascii, s text static, n int, PRIMARY KEY (k, c));
INSERT INTO t (k, c, low, nfc, plain, every, exact, code, s, n) VALUES (1, 1, 'Ñandú', 'Ñandú', 'Ñandú', 'Ñandú', 'Ñandú', 'AB', 'Top', 1);
CREATE INDEX low ON t (low) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
CREATE INDEX ON t (nfc) USING 'sai' WITH OPTIONS = {'normalize': 'TRUE'};
CREATE INDEX ON t (plain) USING 'sai' WITH OPTIONS = {'ascii': true};
CREATE INDEX ON t (every) USING 'sai' WITH OPTIONS = {'case_sensitive': false, 'normalize': true, 'ascii': true};
CREATE INDEX ON t (exact) USING 'sai' WITH OPTIONS = {'case_sensitive': true, 'normalize': false, 'ascii': false};
CREATE INDEX ON t (code) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
CREATE INDEX ON t (s) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
-- This row has its accents as characters of their own.
INSERT INTO t (k, c, low, nfc, plain, every, exact, n) VALUES (1, 2, 'Ñandú', 'Ñandú', 'Ñandú', 'Ñandú', 'Ñandú', 2);
INSERT INTO t (k, c, low, nfc, plain, every, exact, code, n) VALUES (2, 1, 'ÑANDÚ', 'ÑANDÚ', 'Nandu', 'NANDU', 'ÑANDÚ', 'ab', 3);
SELECT k, c, low FROM t WHERE low = 'ñandú';
--> k int | c int | low text
--> 1 | 1 | 'Ñandú'
--> 2 | 1 | 'ÑANDÚ'
SELECT k, c FROM t WHERE low = 'nandu';
--> k int | c int
SELECT k, c FROM t WHERE nfc = 'Ñandú';
--> k int | c int
--> 1 | 1
--> 1 | 2
SELECT k, c FROM t WHERE nfc = 'Ñandú';
--> k int | c int
--> 1 | 1
--> 1 | 2
SELECT k, c FROM t WHERE plain = 'Nandu';
--> k int | c int
--> 1 | 1
--> 2 | 1
SELECT k, c FROM t WHERE plain = 'Ñàndü';
--> k int | c int
--> 1 | 1
--> 2 | 1
SELECT k, c FROM t WHERE plain = 'nandu';
--> k int | c int
SELECT k, c FROM t WHERE every = 'nandu';
--> k int | c int
--> 1 | 1
--> 1 | 2
--> 2 | 1
SELECT k, c FROM t WHERE exact = 'Ñandú';
--> k int | c int
--> 1 | 1
SELECT k, c FROM t WHERE code = 'aB';
--> k int | c int
--> 1 | 1
--> 2 | 1
SELECT k, c FROM t WHERE s = 'TOP';
--> k int | c int
--> 1 | 1
--> 1 | 2
SELECT k, c FROM t WHERE k = 2 AND low = 'ñandú';
--> k int | c int
--> 2 | 1
SELECT k, c FROM t WHERE k = 2 AND c = 1 AND low = 'ñandú';
--> k int | c int
--> 2 | 1
SELECT k, c FROM t WHERE low = 'ñandú' AND every = 'NANDÚ' AND code = 'Ab';
--> k int | c int
--> 1 | 1
--> 2 | 1
SELECT k, c FROM t WHERE low = 'ñandú' AND n = 3 ALLOW FILTERING;
--> k int | c int
--> 2 | 1
SELECT k, c FROM t WHERE low IN ('ñandú', 'ÑANDÚ') ALLOW FILTERING;
--> k int | c int
--> 2 | 1
SELECT k, c FROM t WHERE low > 'ÑB' ALLOW FILTERING;
--> k int | c int
--> 1 | 1
UPDATE t SET n = 4 WHERE k = 2 AND c = 1 IF low = 'ñandú';
--> [applied] boolean | low text
--> false | 'ÑANDÚ'
UPDATE t SET low = 'Rhea' WHERE k = 2 AND c = 1;
SELECT k, c FROM t WHERE low = 'ñandú';
--> k int | c int
--> 1 | 1
SELECT k, c FROM t WHERE low = 'RHEA';
--> k int | c int
--> 2 | 1
INSERT INTO t (k, c, low, plain, every) VALUES (3, 1, 'ΟΔΟΣ', 'Æsir “Straße” – ﬁne ①', 'İzmir Łódź');
INSERT INTO t (k, c, low, plain) VALUES (3, 2, '', 'Ωμέγα ©');
SELECT k, c FROM t WHERE low = 'οδος';
--> k int | c int
--> 3 | 1
SELECT k, c FROM t WHERE low = 'οδοσ';
--> k int | c int
SELECT k, c FROM t WHERE low = '';
--> k int | c int
--> 3 | 2
SELECT k, c FROM t WHERE plain = 'AEsir "Strasse" - fine 1';
--> k int | c int
--> 3 | 1
SELECT k, c FROM t WHERE plain = 'Ωμεγα ©';
--> k int | c int
SELECT k, c FROM t WHERE plain = 'Ωμέγα (C)';
--> k int | c int
SELECT k, c FROM t WHERE every = 'izmir lodz';
--> k int | c int
SELECT k, c FROM t WHERE every = 'İZMİR LODZ';
--> k int | c int
SELECT k, c FROM t WHERE every = 'İZMIR LODZ';
--> k int | c int
--> 3 | 1
DROP INDEX low;
SELECT k, c FROM t WHERE low = 'RHEA' ALLOW FILTERING;
--> k int | c int
-- Collections.
CREATE TABLE u (k int PRIMARY KEY, tags set<text>, words list<text>, m map<text, text>, whole frozen<set<text>>, both text);
CREATE INDEX ON u (tags) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
CREATE INDEX ON u (words) USING 'sai' WITH OPTIONS = {'ascii': true};
CREATE INDEX ON u (keys(m)) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
CREATE INDEX ON u (values(m)) USING 'sai' WITH OPTIONS = {'ascii': true};
CREATE INDEX ON u (entries(m)) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
--> error Invalid: CQL type 'org.apache.cassandra.db.marshal.CompositeType(org.apache.cassandra.db.marshal.UTF8Type,org.apache.cassandra.db.marshal.UTF8Type)' cannot be analyzed.
CREATE INDEX ON u (full(whole)) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
--> error Invalid: CQL type frozen<set<text>> cannot be analyzed.
INSERT INTO u (k, tags, words, m, both) VALUES (1, {'Red', 'RED', 'big'}, ['café'], {'Name': 'Zoë'}, 'One');
SELECT k FROM u WHERE tags CONTAINS 'red';
--> k int
--> 1
SELECT k FROM u WHERE tags CONTAINS 'red' AND tags CONTAINS 'BIG';
--> k int
--> 1
SELECT k FROM u WHERE words CONTAINS 'cafe';
--> k int
--> 1
SELECT k FROM u WHERE m CONTAINS KEY 'NAME';
--> k int
--> 1
SELECT k FROM u WHERE m CONTAINS 'Zoe';
--> k int
--> 1
SELECT k FROM u WHERE m CONTAINS 'zoe';
--> k int
SELECT k FROM u WHERE m['name'] = 'Zoë' ALLOW FILTERING;
--> k int
UPDATE u SET tags = tags - {'Red'} WHERE k = 1;
SELECT k FROM u WHERE tags CONTAINS 'red';
--> k int
--> 1
-- Beside a classic index.
CREATE INDEX ON u (both) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
CREATE INDEX ON u (both);
SELECT k FROM u WHERE both = 'one';
--> k int
SELECT k FROM u WHERE both = 'One';
--> k int
--> 1
