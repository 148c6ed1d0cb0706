-- A chat. A room's messages never stop coming, so they cannot all lie in one partition.

-- rate: 8000/day per room
-- writes: insert
CREATE TABLE messages (
  id uuid PRIMARY KEY,
  room text NOT NULL,
  sent_at timestamptz NOT NULL,
  author text NOT NULL,
  body varchar(1000) NOT NULL
);

-- A page of the room, from a given message back.
-- name: messages_by_room
SELECT id, sent_at, author, body FROM messages
WHERE room = $1 AND (sent_at, id) < ($2, $3)
ORDER BY sent_at DESC, id DESC LIMIT $4;
