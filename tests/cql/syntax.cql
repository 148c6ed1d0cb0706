-- Comments, case, quoting, and statements that do not parse.
cReAtE tAbLe T (K iNt PrImArY kEy, /* a comment */ v TEXT, json int, distinct int,);
INSERT INTO t (k, v, json, distinct) VALUES (1, 'a;b -- c /* d */', 2, 3) // a comment needs its line end;
--> error Syntax: line 1:106 mismatched character '<EOF>' expecting set null
INSERT INTO t (k, v, json, distinct) VALUES (1, 'a;b -- c /* d */', 2, 3) // so this works
;
SELECT v, json, distinct FROM syntax . t;;
--> v text | json int | distinct int
--> 'a;b -- c /* d */' | 2 | 3
SELECT json FROM t;
--> json int
--> 2
SELECT distinct FROM t;
--> distinct int
--> 3
SELECT JSON json FROM t;
--> [json] text
--> '{"json": 2}'
SELECT v AS "from", count(*) AS count FROM t WHERE k=-1+2;
--> from text | count bigint
--> 'a;b -- c /* d */' | 1
SELEC * FROM t;
--> error Syntax: line 1:0 no viable alternative at input 'SELEC' ([SELEC]...)
SELECT FROM t;
--> error Syntax: line 1:7 no viable alternative at input 'FROM' (SELECT [FROM]...)
SELECT * t;
--> error Syntax: line 1:9 mismatched input 't' expecting K_FROM (SELECT * [t]...)
SELECT * FROM t WHERE;
--> error Syntax: line 1:21 no viable alternative at input ';' (SELECT * FROM t WHERE[;])
SELECT * FROM t WHERE k = 'open;
--> error Syntax: line 1:32 mismatched character '<EOF>' expecting '''
SELECT * FROM t WHERE k == 1;
--> error Syntax: line 1:25 no viable alternative at input '=' (... FROM t WHERE k =[=]...)
SELECT * FROM t WHERE k = one;
--> error Syntax: line 1:29 no viable alternative at input ';' (...FROM t WHERE k = [one];)
SELECT * FROM t WHERE k BETWEEN 1 AND 2;
--> error Syntax: line 1:24 no viable alternative at input 'BETWEEN' (SELECT * FROM t WHERE [k] BETWEEN...)
SELECT * FROM t WHERE k NOT IN (1);
--> error Syntax: line 1:24 no viable alternative at input 'NOT' (SELECT * FROM t WHERE [k] NOT...)
SELECT * FROM t LIMIT 1 WHERE k = 1;
--> error Syntax: line 1:24 mismatched input 'WHERE' expecting EOF (...* FROM t LIMIT 1 [WHERE]...)
SELECT * FROM t; SELECT * FROM t;
--> error Syntax: line 1:17 mismatched input 'SELECT' expecting EOF (SELECT * FROM t; [SELECT]...)
SELECT *, k FROM t;
--> error Syntax: line 1:8 mismatched input ',' expecting K_FROM (SELECT *[,]...)
SELECT * FROM t JOIN u;
--> error Syntax: line 1:16 no viable alternative at input 'JOIN' (SELECT * FROM [t] JOIN...)
SELECT # FROM t;
--> error Syntax: line 1:7 no viable alternative at character '#'
INSERT INTO t (k) VALUES (1;
--> error Syntax: line 1:27 mismatched input ';' expecting ')'
INSERT INTO t VALUES (1);
--> error Syntax: line 1:14 no viable alternative at input 'VALUES' (INSERT INTO [t] VALUES...)
UPDATE t SET v = 'a';
--> error Syntax: line 1:20 mismatched input ';' expecting K_WHERE
UPDATE t SET v = "a" WHERE k = 1;
--> error Syntax: line 1:21 no viable alternative at input 'WHERE' (UPDATE t SET v = ["]a" WHERE...)
CREATE TABLE u (k int PRIMARY KEY, v varchar(10));
--> error Syntax: line 1:44 no viable alternative at input '(' (... int PRIMARY KEY, v [varchar](...)
CREATE TABLE u (k int PRIMARY KEY, v map<int>);
--> error Syntax: line 1:44 mismatched input '>' expecting ',' (...PRIMARY KEY, v map<int[>])...)
DROP t;
--> error Syntax: line 1:5 no viable alternative at input 't' ([DROP] t...)
BEGIN BATCH INSERT INTO t (k) VALUES (1);
--> error Syntax: line 0:-1 mismatched input '<EOF>' expecting K_APPLY
