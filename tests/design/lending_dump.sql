--
-- PostgreSQL database dump
--

\restrict PLEZvnRwVZXYz2HbpYMyXprUlGIqIJYQzU09Tocg6nnzQMdlQyDwsImWX7lO7YT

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
-- Name: audit; Type: SCHEMA; Schema: -; Owner: postgres
--

CREATE SCHEMA audit;


ALTER SCHEMA audit OWNER TO postgres;

--
-- Name: citext; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS citext WITH SCHEMA public;


--
-- Name: EXTENSION citext; Type: COMMENT; Schema: -; Owner: 
--

COMMENT ON EXTENSION citext IS 'data type for case-insensitive character strings';


--
-- Name: address; Type: TYPE; Schema: public; Owner: postgres
--

CREATE TYPE public.address AS (
	street text,
	city text
);


ALTER TYPE public.address OWNER TO postgres;

--
-- Name: isbn; Type: DOMAIN; Schema: public; Owner: postgres
--

CREATE DOMAIN public.isbn AS character varying(13)
	CONSTRAINT isbn_check CHECK (((VALUE)::text ~ '^[0-9]+$'::text));


ALTER DOMAIN public.isbn OWNER TO postgres;

--
-- Name: loan_state; Type: TYPE; Schema: public; Owner: postgres
--

CREATE TYPE public.loan_state AS ENUM (
    'open',
    'returned',
    'lost'
);


ALTER TYPE public.loan_state OWNER TO postgres;

--
-- Name: note(); Type: FUNCTION; Schema: audit; Owner: postgres
--

CREATE FUNCTION audit.note() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
-- name: not_a_query
INSERT INTO audit.changes VALUES (now(), current_user, row_to_json(NEW)); RETURN NEW; END $$;


ALTER FUNCTION audit.note() OWNER TO postgres;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: changes; Type: TABLE; Schema: audit; Owner: postgres
--

CREATE UNLOGGED TABLE audit.changes (
    at timestamp without time zone NOT NULL,
    who text,
    what json
);


ALTER TABLE audit.changes OWNER TO postgres;

--
-- Name: books; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.books (
    id bigint NOT NULL,
    isbn public.isbn NOT NULL,
    title text NOT NULL,
    tags text[],
    price numeric(8,2),
    weight real,
    loan_period interval,
    search tsvector GENERATED ALWAYS AS (to_tsvector('simple'::regconfig, title)) STORED,
    CONSTRAINT books_price_check CHECK ((price > (0)::numeric))
);


ALTER TABLE public.books OWNER TO postgres;

--
-- Name: books_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

ALTER TABLE public.books ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.books_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: branches; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.branches (
    id smallint NOT NULL,
    name character varying(80) NOT NULL,
    place public.address,
    opens time without time zone,
    location point
);


ALTER TABLE public.branches OWNER TO postgres;

--
-- Name: TABLE branches; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON TABLE public.branches IS 'rows: 40';


--
-- Name: branches_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE public.branches_id_seq
    AS smallint
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.branches_id_seq OWNER TO postgres;

--
-- Name: branches_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: postgres
--

ALTER SEQUENCE public.branches_id_seq OWNED BY public.branches.id;


--
-- Name: copies; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.copies (
    book_id bigint NOT NULL,
    number integer NOT NULL,
    branch_id smallint NOT NULL,
    "order" integer
);


ALTER TABLE public.copies OWNER TO postgres;

--
-- Name: TABLE copies; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON TABLE public.copies IS 'rows: 200 per book_id';


--
-- Name: loans; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.loans (
    id bigint NOT NULL,
    member_id uuid NOT NULL,
    book_id bigint NOT NULL,
    copy_number integer NOT NULL,
    taken_at timestamp with time zone DEFAULT now() NOT NULL,
    state public.loan_state DEFAULT 'open'::public.loan_state NOT NULL,
    fine_cents integer
)
PARTITION BY RANGE (taken_at);


ALTER TABLE public.loans OWNER TO postgres;

--
-- Name: TABLE loans; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON TABLE public.loans IS 'Who has what.
rate: 5/day per member_id
rate: 3000/day';


--
-- Name: loans_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE public.loans_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.loans_id_seq OWNER TO postgres;

--
-- Name: loans_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: postgres
--

ALTER SEQUENCE public.loans_id_seq OWNED BY public.loans.id;


--
-- Name: loans_2026; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.loans_2026 (
    id bigint DEFAULT nextval('public.loans_id_seq'::regclass) NOT NULL,
    member_id uuid NOT NULL,
    book_id bigint NOT NULL,
    copy_number integer NOT NULL,
    taken_at timestamp with time zone DEFAULT now() NOT NULL,
    state public.loan_state DEFAULT 'open'::public.loan_state NOT NULL,
    fine_cents integer
);


ALTER TABLE public.loans_2026 OWNER TO postgres;

--
-- Name: loans_per_book; Type: MATERIALIZED VIEW; Schema: public; Owner: postgres
--

CREATE MATERIALIZED VIEW public.loans_per_book AS
 SELECT loans.book_id,
    count(*) AS count
   FROM public.loans
  GROUP BY loans.book_id
  WITH NO DATA;


ALTER TABLE public.loans_per_book OWNER TO postgres;

--
-- Name: members; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.members (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    email public.citext NOT NULL,
    card character(10) NOT NULL,
    "Full Name" text NOT NULL,
    branch_id smallint,
    born date,
    last_ip inet,
    settings jsonb DEFAULT '{}'::jsonb,
    photo bytea,
    active boolean DEFAULT true NOT NULL
);


ALTER TABLE public.members OWNER TO postgres;

--
-- Name: COLUMN members.card; Type: COMMENT; Schema: public; Owner: postgres
--

COMMENT ON COLUMN public.members.card IS 'Printed; on the card';


--
-- Name: open_loans; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW public.open_loans AS
 SELECT loans.id,
    loans.member_id,
    loans.book_id,
    loans.copy_number,
    loans.taken_at,
    loans.state,
    loans.fine_cents
   FROM public.loans
  WHERE (loans.state = 'open'::public.loan_state);


ALTER TABLE public.open_loans OWNER TO postgres;

--
-- Name: loans_2026; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.loans ATTACH PARTITION public.loans_2026 FOR VALUES FROM ('2026-01-01 00:00:00+00') TO ('2027-01-01 00:00:00+00');


--
-- Name: branches id; Type: DEFAULT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.branches ALTER COLUMN id SET DEFAULT nextval('public.branches_id_seq'::regclass);


--
-- Name: loans id; Type: DEFAULT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.loans ALTER COLUMN id SET DEFAULT nextval('public.loans_id_seq'::regclass);


--
-- Name: books books_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.books
    ADD CONSTRAINT books_pkey PRIMARY KEY (id);


--
-- Name: branches branches_name_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.branches
    ADD CONSTRAINT branches_name_key UNIQUE (name);


--
-- Name: branches branches_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.branches
    ADD CONSTRAINT branches_pkey PRIMARY KEY (id);


--
-- Name: copies copies_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.copies
    ADD CONSTRAINT copies_pkey PRIMARY KEY (book_id, number);


--
-- Name: loans loans_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.loans
    ADD CONSTRAINT loans_pkey PRIMARY KEY (id, taken_at);


--
-- Name: loans_2026 loans_2026_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.loans_2026
    ADD CONSTRAINT loans_2026_pkey PRIMARY KEY (id, taken_at);


--
-- Name: members members_card_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_card_key UNIQUE (card);


--
-- Name: members members_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (id);


--
-- Name: books_isbn; Type: INDEX; Schema: public; Owner: postgres
--

CREATE UNIQUE INDEX books_isbn ON public.books USING btree (isbn);


--
-- Name: books_search_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX books_search_idx ON public.books USING gin (search);


--
-- Name: members_email; Type: INDEX; Schema: public; Owner: postgres
--

CREATE UNIQUE INDEX members_email ON public.members USING btree (lower((email)::text));


--
-- Name: loans_2026_pkey; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.loans_pkey ATTACH PARTITION public.loans_2026_pkey;


--
-- Name: members noted; Type: TRIGGER; Schema: public; Owner: postgres
--

CREATE TRIGGER noted AFTER UPDATE ON public.members FOR EACH ROW EXECUTE FUNCTION audit.note();


--
-- Name: copies copies_book_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.copies
    ADD CONSTRAINT copies_book_id_fkey FOREIGN KEY (book_id) REFERENCES public.books(id) ON DELETE CASCADE;


--
-- Name: copies copies_branch_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.copies
    ADD CONSTRAINT copies_branch_id_fkey FOREIGN KEY (branch_id) REFERENCES public.branches(id);


--
-- Name: loans loans_book_id_copy_number_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE public.loans
    ADD CONSTRAINT loans_book_id_copy_number_fkey FOREIGN KEY (book_id, copy_number) REFERENCES public.copies(book_id, number);


--
-- Name: loans loans_member_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE public.loans
    ADD CONSTRAINT loans_member_id_fkey FOREIGN KEY (member_id) REFERENCES public.members(id);


--
-- Name: members members_branch_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_branch_id_fkey FOREIGN KEY (branch_id) REFERENCES public.branches(id) ON DELETE SET NULL;


--
-- Name: members; Type: ROW SECURITY; Schema: public; Owner: postgres
--

ALTER TABLE public.members ENABLE ROW LEVEL SECURITY;

--
-- Name: members own; Type: POLICY; Schema: public; Owner: postgres
--

CREATE POLICY own ON public.members USING (((card)::text = CURRENT_USER));


--
-- Name: TABLE books; Type: ACL; Schema: public; Owner: postgres
--

GRANT SELECT ON TABLE public.books TO PUBLIC;


--
-- PostgreSQL database dump complete
--

\unrestrict PLEZvnRwVZXYz2HbpYMyXprUlGIqIJYQzU09Tocg6nnzQMdlQyDwsImWX7lO7YT

