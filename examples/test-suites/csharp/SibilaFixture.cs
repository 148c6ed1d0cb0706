using System.Diagnostics;

/// <summary>A database in memory with the schema, for xUnit's IClassFixture or ICollectionFixture.</summary>
public sealed class SibilaFixture : IDisposable
{
    private readonly Process server;

    public string Host { get; }
    public int Port { get; }

    public SibilaFixture()
    {
        var schema = Path.Combine(AppContext.BaseDirectory, "schema.cql");
        string[] arguments =
            ["serve", "--ephemeral", "--port", "0", "--end-with-parent", "--any-replication", "--init", schema];
        server = Process.Start(new ProcessStartInfo("sibila", arguments)
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        })!;
        var log = server.StandardError.ReadToEndAsync();
        var ready = server.StandardOutput.ReadLine() // ready cql://127.0.0.1:PORT
            ?? throw new IOException($"Sibila did not start: {log.Result}");
        var url = new Uri(ready.Split(' ')[1]);
        (Host, Port) = (url.Host, url.Port);
    }

    public void Dispose()
    {
        server.Kill();
        server.WaitForExit();
        server.Dispose();
    }
}
