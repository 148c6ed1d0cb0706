// The stock Go driver. ../test_other_languages.py starts it.
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/big"
	"net"
	"os"
	"reflect"
	"strings"
	"time"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
	"gopkg.in/inf.v0"
)

const insert = "INSERT INTO t (k, c) VALUES (1, ?)"

type point struct {
	X int    `cql:"x"`
	Y string `cql:"y"`
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect(expected, actual any) {
	if !reflect.DeepEqual(expected, actual) {
		log.Panicf("expected %#v, got %#v", expected, actual)
	}
}

func number(session *gocql.Session, cql string) (n int) {
	check(session.Query(cql).Scan(&n))
	return n
}

func metadata(session *gocql.Session, name string) {
	keyspace := must(session.KeyspaceMetadata(name))
	// The driver reloads its copy a second after the last event.
	for tries := 0; keyspace.Tables["totals"] == nil && tries < 300; tries++ {
		time.Sleep(100 * time.Millisecond)
		keyspace = must(session.KeyspaceMetadata(name))
	}
	table := keyspace.Tables["t"]
	expect("k", table.PartitionKey[0].Name)
	expect("desc", table.ClusteringColumns[0].ClusteringOrder)
	expect([]string{"x", "y"}, keyspace.UserTypes["point"].FieldNames)
}

func everyType(session *gocql.Session) {
	row := map[string]any{
		"a_ascii":     "a",
		"b_bigint":    int64(math.MinInt64),
		"c_blob":      []byte{0, 255},
		"d_boolean":   true,
		"e_date":      time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC),
		"f_decimal":   inf.NewDec(-1250, 2),
		"g_double":    0.1,
		"h_duration":  gocql.Duration{Months: 1, Days: 2, Nanoseconds: 3},
		"i_float":     float32(1.5),
		"j_inet":      net.IP{10, 1, 2, 3},
		"l_smallint":  int16(-300),
		"m_text":      "añ😀",
		"n_time":      time.Hour + 2*time.Minute + 3*time.Second + 4,
		"o_timestamp": time.UnixMilli(1700000000123).UTC(),
		"p_timeuuid":  must(gocql.ParseUUID("50554d6e-29bb-11e5-b345-feff819cdc9f")),
		"q_tinyint":   int8(-128),
		"r_uuid":      must(gocql.ParseUUID("00000000-0000-4000-8000-000000000005")),
		"s_varint":    new(big.Int).Lsh(big.NewInt(1), 70),
		"t_list":      []int{2, 1, 2},
		"u_set":       []string{"a", "b"},
		"v_map":       map[string]int{"k": 1},
		"x_point":     point{1, "y"},
		"y_vector":    []float32{1, 2},
	}
	for name, value := range row {
		check(session.Query("UPDATE typed SET "+name+" = ? WHERE k = 1", value).Exec())
		read := reflect.New(reflect.TypeOf(value))
		check(session.Query("SELECT " + name + " FROM typed").Scan(read.Interface()))
		expect(value, read.Elem().Interface())
	}
	// The driver spreads a tuple over several values.
	var read point
	check(session.Query("UPDATE typed SET w_tuple = (?, ?) WHERE k = 1", 1, "one").Exec())
	check(session.Query("SELECT w_tuple FROM typed").Scan(&read.X, &read.Y))
	expect(point{1, "one"}, read)
}

func batchesAndPages(session *gocql.Session) {
	batch := session.Batch(gocql.LoggedBatch)
	for c := 0; c < 25; c++ {
		batch.Query(insert, c)
	}
	check(batch.Exec())
	const step = "UPDATE totals SET n = n + ? WHERE k = 1"
	check(session.Batch(gocql.CounterBatch).Query(step, 2).Query(step, 2).Exec())
	expect(4, number(session, "SELECT n FROM totals"))
	pages := session.Query("SELECT c FROM t WHERE k = ?", 1).PageSize(10).Iter()
	expect(10, pages.NumRows())
	next := 24
	for c := 0; pages.Scan(&c); next-- {
		expect(next, c)
	}
	check(pages.Close())
	expect(-1, next)
}

func conditionsAndRefusals(session *gocql.Session) {
	stored := map[string]any{}
	expect(false, must(session.Query(insert+" IF NOT EXISTS", 0).MapScanCAS(stored)))
	expect(1, stored["k"])
	expect(true, must(session.Query(insert+" IF NOT EXISTS", 25).MapScanCAS(map[string]any{})))
	var refusal gocql.RequestError
	expect(true, errors.As(session.Query("SELECT * FROM t WHERE c = 1").Exec(), &refusal))
	expect(gocql.ErrCodeInvalid, refusal.Code())
}

func afterAlter(session *gocql.Session) {
	row := func() map[string]any {
		return must(session.Query("SELECT * FROM t WHERE k = 1 AND c = ?", 0).Iter().SliceMap())[0]
	}
	expect(3, len(row()))
	check(session.Query("ALTER TABLE t ADD w int").Exec())
	check(session.Query("UPDATE t SET w = 7 WHERE k = 1 AND c = 0").Exec())
	expect(7, row()["w"])
}

func afterRestart(session *gocql.Session) {
	fmt.Println("restart")
	must(os.Stdin.Read(make([]byte, 1)))
	for tries := 0; ; tries++ {
		err := session.Query(insert, 26).Exec()
		var refusal gocql.RequestError
		if err == nil || errors.As(err, &refusal) || tries == 1500 {
			check(err)
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	expect(27, number(session, "SELECT count(*) FROM t"))
}

func main() {
	cluster := gocql.NewCluster("127.0.0.1:" + os.Args[1])
	cluster.Keyspace = os.Args[2]
	session := must(cluster.CreateSession())
	defer session.Close()
	for _, statement := range strings.Split(os.Args[3], ";") {
		check(session.Query(statement).Exec())
	}
	metadata(session, cluster.Keyspace)
	everyType(session)
	batchesAndPages(session)
	conditionsAndRefusals(session)
	afterAlter(session)
	afterRestart(session)
	fmt.Println("passed")
}
