--
-- PostgreSQL database dump
--

\restrict IlrivdfuCBhaEa9y9IQYP4IjZ0KdfdQZleOJ7XPTu2Yr9xrsmi8dS4O2iyt4sBx

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: Back Office; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA "Back Office";


--
-- Name: mood; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.mood AS ENUM (
    'sad',
    'glad'
);


--
-- Name: misleading(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.misleading() RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
PERFORM 1;
INSERT INTO public.notes VALUES (99, 'not a row');
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: All Types; Type: TABLE; Schema: Back Office; Owner: -
--

CREATE TABLE "Back Office"."All Types" (
    id bigint NOT NULL,
    "Small" smallint,
    exact numeric,
    cash money,
    single real,
    wide double precision,
    flag boolean,
    code character(5),
    bytes bytea,
    token uuid,
    at timestamp with time zone,
    local timestamp without time zone,
    day date,
    clock time without time zone,
    span interval,
    host inet,
    doc jsonb,
    feeling public.mood,
    bits bit(3),
    words text[],
    numbers integer[],
    twice bigint GENERATED ALWAYS AS ((id * 2)) STORED
);


--
-- Name: notes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notes (
    id integer NOT NULL,
    body text
);


--
-- Name: readings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.readings (
    station integer NOT NULL,
    day date NOT NULL,
    degrees real
)
PARTITION BY RANGE (day);


--
-- Name: readings_2025; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.readings_2025 (
    station integer NOT NULL,
    day date NOT NULL,
    degrees real
);


--
-- Name: readings_2026; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.readings_2026 (
    degrees real,
    day date NOT NULL,
    station integer NOT NULL
);


--
-- Name: readings_2025; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings ATTACH PARTITION public.readings_2025 FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');


--
-- Name: readings_2026; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings ATTACH PARTITION public.readings_2026 FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');


--
-- Data for Name: All Types; Type: TABLE DATA; Schema: Back Office; Owner: -
--

COPY "Back Office"."All Types" (id, "Small", exact, cash, single, wide, flag, code, bytes, token, at, local, day, clock, span, host, doc, feeling, bits, words, numbers) FROM stdin;
-4611686018427387904	-32768	123456789012345678901234567890.000000000100	-$1,234.50	0.1	1e-300	t	ab   	\\x00ff5c	a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11	2026-01-05 09:10:00.123456-05	1969-12-31 23:59:59.999	0044-03-15 BC	23:59:59.999999	1 year 2 mons 3 days 100:05:06.7	2001:db8::1	{"a": [1, "é"]}	glad	101	{"a b","NULL","","q\\"\\\\","{,}"}	{-1,2}
1	\N	-0.50	\N	-Infinity	Infinity	f	\N	\\x	\N	1890-06-01 06:51:24-05:08:36	\N	2026-02-28	00:00:00	-1 days -00:00:01	10.0.0.1	\N	\N	\N	{}	\N
\.


--
-- Data for Name: notes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notes (id, body) FROM stdin;
1	tab\t, line\n, return\r, slash\\ and \\N
2	\N
3	
4	it's "ñ" 🦙;\nINSERT INTO public.notes VALUES (98, 'no');\n\\.\n-- end
5	\\N
\.


--
-- Data for Name: readings_2025; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.readings_2025 (station, day, degrees) FROM stdin;
1	2025-12-31	20.5
\.


--
-- Data for Name: readings_2026; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.readings_2026 (degrees, day, station) FROM stdin;
-3	2026-01-01	1
\.


--
-- Name: All Types All Types_pkey; Type: CONSTRAINT; Schema: Back Office; Owner: -
--

ALTER TABLE ONLY "Back Office"."All Types"
    ADD CONSTRAINT "All Types_pkey" PRIMARY KEY (id);


--
-- Name: notes notes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (id);


--
-- Name: readings readings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings
    ADD CONSTRAINT readings_pkey PRIMARY KEY (station, day);


--
-- Name: readings_2025 readings_2025_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings_2025
    ADD CONSTRAINT readings_2025_pkey PRIMARY KEY (station, day);


--
-- Name: readings_2026 readings_2026_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings_2026
    ADD CONSTRAINT readings_2026_pkey PRIMARY KEY (station, day);


--
-- Name: readings_2025_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.readings_pkey ATTACH PARTITION public.readings_2025_pkey;


--
-- Name: readings_2026_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.readings_pkey ATTACH PARTITION public.readings_2026_pkey;


--
-- PostgreSQL database dump complete
--

\unrestrict IlrivdfuCBhaEa9y9IQYP4IjZ0KdfdQZleOJ7XPTu2Yr9xrsmi8dS4O2iyt4sBx

