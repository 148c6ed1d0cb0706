-- name: GetMember :one
SELECT * FROM members WHERE id = $1 LIMIT 1;

-- name: GetMemberByCard :one
SELECT m.id, m."Full Name", b.name AS branch, b.place FROM members m LEFT JOIN branches b ON b.id = m.branch_id
WHERE m.card = @card::text;

-- name: ListBranches :many
SELECT id, name, opens FROM public.branches ORDER BY name;

-- name: GetBookByISBN :one
SELECT id, title, tags, price, weight, loan_period FROM books WHERE isbn = sqlc.arg(isbn);

-- name: ListCopies :many
SELECT c.number, c."order", title FROM copies c, books WHERE books.id = c.book_id AND c.book_id = ANY($1::bigint[]);

-- name: ListOpenLoans :many
SELECT l.taken_at, b.title FROM loans l
JOIN copies c ON (c.book_id, c.number) = (l.book_id, l.copy_number)
JOIN books b ON b.id = c.book_id
WHERE l.member_id = $1 AND l.state = 'open' AND l.taken_at > now() - interval '90 days'
ORDER BY l.taken_at DESC LIMIT sqlc.arg('page');

-- name: SumFines :one
SELECT count(*), sum(fine_cents) AS fines FROM loans WHERE member_id = $1;

-- name: CreateBranch :one
INSERT INTO branches (name) VALUES ($1) RETURNING *;

-- name: ListLateLoans :many
SELECT * FROM open_loans WHERE member_id = $1;

-- name: ListChanges :many
SELECT * FROM audit.changes WHERE who = $1;
