// UNTRIED: this has never been compiled or run. It follows the other recipes, on the DataStax driver.
using System.Diagnostics;
using Cassandra;

var start = new ProcessStartInfo("sibila", "serve --ephemeral --port 0 --init ../schema.cql")
{
    RedirectStandardOutput = true,
};
using var server = Process.Start(start);
try
{
    // ready cql://127.0.0.1:PORT
    var ready = await server.StandardOutput.ReadLineAsync() ?? throw new IOException("sibila did not start");
    var port = int.Parse(ready[(ready.LastIndexOf(':') + 1)..]);
    using var cluster = Cluster.Builder().AddContactPoint("127.0.0.1").WithPort(port).Build();
    var session = await cluster.ConnectAsync("app");

    var register = await session.PrepareAsync("INSERT INTO users (email, name) VALUES (?, ?) IF NOT EXISTS");
    foreach (var name in new[] { "first", "second" })
    {
        var rows = await session.ExecuteAsync(register.Bind("a@example.org", name));
        var applied = rows.First().GetValue<bool>("[applied]");
        Console.WriteLine($"{name}: {(applied ? "registered" : "the address is taken")}");
    }
}
finally
{
    server.Kill();
}
