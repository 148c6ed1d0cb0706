--
-- PostgreSQL database dump
--

\restrict f0DoZSw17c9z4ChvGsSGtc4DbyvDGOWeN2FmHIchoyEzhZKPCQmbBdmnPkM4xZ7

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

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: categories; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.categories (
    category_id integer NOT NULL,
    title text NOT NULL
);


--
-- Name: TABLE categories; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON TABLE public.categories IS 'rows: 300';


--
-- Name: price_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.price_changes (
    product_id integer NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    price numeric(9,2) NOT NULL
);


--
-- Name: TABLE price_changes; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON TABLE public.price_changes IS 'rate: 12/day per product_id
writes: insert';


--
-- Name: products; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.products (
    product_id integer NOT NULL,
    category_id integer NOT NULL,
    name text NOT NULL,
    price numeric(9,2) NOT NULL
);


--
-- Name: TABLE products; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON TABLE public.products IS 'rows: 250000
rows: 4000 per category_id';


--
-- Name: sales; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sales (
    sale_id bigint NOT NULL,
    customer_id integer NOT NULL,
    product_id integer NOT NULL,
    sold_at timestamp with time zone DEFAULT now() NOT NULL,
    amount numeric(9,2) NOT NULL
);


--
-- Name: TABLE sales; Type: COMMENT; Schema: public; Owner: -
--

COMMENT ON TABLE public.sales IS 'rate: 20000/day
rows: 5000 per customer_id';


--
-- Data for Name: categories; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.categories (category_id, title) FROM stdin;
1	Pantry
2	Drinks
\.


--
-- Data for Name: price_changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.price_changes (product_id, changed_at, price) FROM stdin;
10	2025-12-06 09:00:00+00	9.90
10	2026-01-05 08:00:00+00	8.75
\.


--
-- Data for Name: products; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.products (product_id, category_id, name, price) FROM stdin;
10	1	Olive oil	8.75
11	1	Oregano	1.20
20	2	Coffee	6.40
\.


--
-- Data for Name: sales; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sales (sale_id, customer_id, product_id, sold_at, amount) FROM stdin;
1	7	10	2026-01-05 14:10:00+00	8.75
2	7	11	2026-01-05 14:12:00+00	2.40
3	8	20	2026-01-06 02:30:00+00	6.40
4	8	10	2026-01-06 16:45:00+00	17.50
\.


--
-- Name: categories categories_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.categories
    ADD CONSTRAINT categories_pkey PRIMARY KEY (category_id);


--
-- Name: price_changes price_changes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.price_changes
    ADD CONSTRAINT price_changes_pkey PRIMARY KEY (product_id, changed_at);


--
-- Name: products products_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_pkey PRIMARY KEY (product_id);


--
-- Name: sales sales_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sales
    ADD CONSTRAINT sales_pkey PRIMARY KEY (sale_id);


--
-- Name: price_changes price_changes_product_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.price_changes
    ADD CONSTRAINT price_changes_product_id_fkey FOREIGN KEY (product_id) REFERENCES public.products(product_id);


--
-- Name: products products_category_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_category_id_fkey FOREIGN KEY (category_id) REFERENCES public.categories(category_id);


--
-- Name: sales sales_product_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sales
    ADD CONSTRAINT sales_product_id_fkey FOREIGN KEY (product_id) REFERENCES public.products(product_id);


--
-- PostgreSQL database dump complete
--

\unrestrict f0DoZSw17c9z4ChvGsSGtc4DbyvDGOWeN2FmHIchoyEzhZKPCQmbBdmnPkM4xZ7

