CREATE TYPE point (x int, y text);
CREATE TABLE typed (
  k int PRIMARY KEY, a_ascii ascii, b_bigint bigint, c_blob blob, d_boolean boolean, e_date date,
  f_decimal decimal, g_double double, h_duration duration, i_float float, j_inet inet, l_smallint smallint,
  m_text text, n_time time, o_timestamp timestamp, p_timeuuid timeuuid, q_tinyint tinyint, r_uuid uuid,
  s_varint varint, t_list list<int>, u_set set<text>, v_map map<text, int>, w_tuple tuple<int, text>,
  x_point frozen<point>, y_vector vector<float, 2>);
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
CREATE INDEX ON t (v);
CREATE TABLE totals (k int PRIMARY KEY, n counter)
