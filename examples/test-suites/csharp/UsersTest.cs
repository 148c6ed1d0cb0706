using Cassandra;
using Xunit;

public sealed class UsersTest(SibilaFixture db) : IClassFixture<SibilaFixture>
{
    [Fact]
    public async Task AnAddressRegistersOnce()
    {
        using var cluster = Cluster.Builder().AddContactPoint(db.Host).WithPort(db.Port).Build();
        var session = await cluster.ConnectAsync("app");
        var register = await session.PrepareAsync("INSERT INTO users (email, name) VALUES (?, ?) IF NOT EXISTS");

        async Task<bool> Register(string name)
        {
            var rows = await session.ExecuteAsync(register.Bind("a@example.org", name));
            return rows.First().GetValue<bool>("[applied]");
        }

        Assert.True(await Register("first"));
        Assert.False(await Register("second"));
    }
}
