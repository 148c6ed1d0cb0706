package users

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
)

// database gives a session on a database of this test's own.
func database(t *testing.T) *gocql.Session {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal("sibila: ", err)
		}
	}
	server := exec.Command("sibila", "serve", "--ephemeral", "--port", "0",
		"--end-with-parent", "--any-replication", "--init", "../schema.cql")
	server.Stderr = os.Stderr
	output, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	t.Cleanup(func() { server.Process.Kill(); server.Wait() })

	var address string
	_, err = fmt.Fscanf(output, "ready cql://%s\n", &address)
	check(err)
	cluster := gocql.NewCluster(address)
	cluster.Keyspace = "app"
	session, err := cluster.CreateSession()
	check(err)
	t.Cleanup(session.Close)
	return session
}
