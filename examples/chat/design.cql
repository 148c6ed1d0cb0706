-- Made by `sibila design`. Run it after USE.

-- == messages_by_room (model.sql:15)
-- 1. Which values does the application know? room.
-- 2. Which of them lead to one partition? room and a bucket of time.
-- 3. What order or range is needed inside it? A range of sent_at and id. By sent_at descending, then id
--    descending.
-- 4. What makes a row unique? id, as in messages.
-- 5. Can the partition grow without a ceiling? Yes, by up to 8,000 rows a day. sent_at is cut into buckets
--    of 10 days, as coarse as fits. A partition holds up to 80,000 rows, about 47.2 MB.
-- To ask it:
--   SELECT bucket FROM messages_by_room_buckets WHERE room = ? AND bucket <= ?;
--     with $1, floor($2, 10 days)
--   For each at.bucket of those, until there are enough rows:
--     SELECT id, sent_at, author, body FROM messages_by_room WHERE room = ? AND bucket = ? AND (sent_at, id) < (?, ?) LIMIT ?;
--       with $1, at.bucket, $2, $3, $4
--   Take the first $4.
CREATE TABLE messages_by_room (
  room text,
  bucket date,
  sent_at timestamp,
  id uuid,
  author text,
  body text,
  PRIMARY KEY ((room, bucket), sent_at, id)
) WITH CLUSTERING ORDER BY (sent_at DESC, id DESC);

-- Lists the buckets of messages_by_room that have had a row, so that a read skips the others.
CREATE TABLE messages_by_room_buckets (
  room text,
  bucket date,
  PRIMARY KEY ((room), bucket)
) WITH CLUSTERING ORDER BY (bucket DESC);

-- == The write plan
-- `new` is the values being written, and `key` the primary key of a row that exists. floor(time, period)
--    is the start of the period that the time falls in.
-- The statements of a BATCH are atomic: all are applied or none. A COUNTER BATCH is not, and must not be
--    sent again. Nothing is atomic across steps.
-- The application keeps the constraints: unique values, foreign keys, checks and defaults. A change of
--    primary key is a DELETE and then an INSERT.

-- INSERT INTO messages: 2 writes.
--   BEGIN BATCH
--     INSERT INTO messages_by_room (room, bucket, sent_at, id, author, body) VALUES (?, ?, ?, ?, ?, ?);
--       with new.room, floor(new.sent_at, 10 days), new.sent_at, new.id, new.author, new.body
--     INSERT INTO messages_by_room_buckets (room, bucket) VALUES (?, ?);
--       with new.room, floor(new.sent_at, 10 days)
--   APPLY BATCH;

-- == Findings
-- model.sql:15: note: messages_by_room: CQL sorts UUIDs by their version first, and those of version 1 by
--    their time.
