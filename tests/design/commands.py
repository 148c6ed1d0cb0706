"""Random INSERTs, UPDATEs and DELETEs on a random model. The SQL suits both PostgreSQL and SQLite."""

from dataclasses import dataclass, field

from design.models import Attribute, Table, draw_filter, listed, quoted

NUMBERS = ("integer", "bigint", "numeric(8, 2)", "double precision")


@dataclass
class Command:
    name: str
    table: Table
    sql: str = ""
    # For each, the column that it is a value of, and whether it should mostly be that of a row that is there.
    parameters: list = field(default_factory=list)

    def parameter(self, column, is_old=False):
        self.parameters.append((column, is_old))
        return f"${len(self.parameters)}"

    def own(self, column):
        return f"{quoted(self.table.name)}.{quoted(column)}"


def draw_guards(random, command):
    table = command.table
    column = random.choice(list(table.types))
    attributes = [Attribute(command.own(name), kind, "") for name, kind in table.types.items()]
    match random.randrange(5):
        case 0 | 1:
            sign = random.choice(["=", "=", ">=", "<>", "IS NOT DISTINCT FROM"])
            return [f"{command.own(column)} {sign} {command.parameter(column, is_old=True)}"]
        case 2:
            return [draw_filter(random, attributes)]
    return []


def draw_where(random, command):
    unique = random.choice([command.table.key, *command.table.uniques])
    equations = [f"{quoted(name)} = {command.parameter(name, is_old=True)}" for name in unique]
    return " WHERE " + " AND ".join(equations + draw_guards(random, command))


def draw_assignments(random, command, given):
    table = command.table
    free = [name for name in table.types if name not in table.key]
    assignments = []
    for column in random.sample(free, random.randint(1, 2)):
        value, own = given(column), command.own(column)
        forms = [value, value, f"coalesce({value}, {own})"]
        if table.types[column] in NUMBERS:
            forms += [f"{own} + {value}", f"CASE WHEN {own} > 2 THEN {value} ELSE {own} - {value} END"]
        assignments.append(f"{quoted(column)} = {random.choice(forms)}")
    return " SET " + ", ".join(assignments)


def draw_insert(random, command, conflict):
    table = command.table
    target = random.choice([table.key, *table.uniques])
    values = [command.parameter(name, is_old=conflict == "UPDATE" and name in target) for name in table.types]
    sql = f"INSERT INTO {quoted(table.name)} ({listed(table.types)}) VALUES ({', '.join(values)})"
    if conflict == "NOTHING":
        return f"{sql} ON CONFLICT {random.choice(['', f'({listed(target)})'])} DO NOTHING"
    if conflict == "UPDATE":
        sql += f" ON CONFLICT ({listed(target)}) DO UPDATE"
        sql += draw_assignments(random, command, lambda column: f"excluded.{quoted(column)}")
        return sql + "".join(f" WHERE {guard}" for guard in draw_guards(random, command))
    return sql


def draw_commands(random, tables):
    commands = []
    for table in tables:
        for kind in ("INSERT", "NOTHING", "UPSERT", "UPDATE", "UPDATE", "UPDATE", "DELETE"):
            command = Command(f"w{len(commands)}", table)
            if kind == "UPDATE":
                command.sql = f"UPDATE {quoted(table.name)}" + draw_assignments(
                    random, command, command.parameter
                )
                command.sql += draw_where(random, command)
            elif kind == "DELETE":
                command.sql = f"DELETE FROM {quoted(table.name)}" + draw_where(random, command)
            else:
                command.sql = draw_insert(random, command, "UPDATE" if kind == "UPSERT" else kind)
            if random.random() < 0.5:
                command.sql += " RETURNING " + random.choice(["*", quoted(random.choice(list(table.types)))])
            commands.append(command)
    return commands
