// Compiles only if the package has its types.
import { type Database, start } from "sibila-db";

await using db: Database = await start({ schema: ["schema.cql", new URL("file:///migrations")], nodes: 3 });
export const port: number = db.port;

// @ts-expect-error: it is a number
await start({ nodes: "three" });
