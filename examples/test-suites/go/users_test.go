package users

import (
	"testing"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
)

func register(t *testing.T, db *gocql.Session, name string) bool {
	insert := "INSERT INTO users (email, name) VALUES ('a@example.org', ?) IF NOT EXISTS"
	applied, err := db.Query(insert, name).MapScanCAS(map[string]any{})
	if err != nil {
		t.Fatal(err)
	}
	return applied
}

func TestAnAddressRegistersOnce(t *testing.T) {
	db := database(t)
	if !register(t, db, "first") || register(t, db, "second") {
		t.Error("the first should be applied, and it alone")
	}
}

func TestEachTestStartsEmpty(t *testing.T) {
	if !register(t, database(t), "third") {
		t.Error("the address was taken")
	}
}
