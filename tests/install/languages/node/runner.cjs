// runner.cjs NODES: starts a database, prints its URL, and ends without stopping it when its input does.
const { start } = require("sibila-db");

start({ nodes: Number(process.argv[2]) }).then((db) => {
  console.log(db.url);
  process.stdin.resume();
});
