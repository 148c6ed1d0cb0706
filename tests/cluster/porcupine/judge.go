// Reads a history of reads and compare-and-sets as JSON, and prints Ok, Illegal or Unknown.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"time"

	"github.com/anishathalye/porcupine"
)

// A call that never ended may take effect at any later time, or not at all.
type call struct {
	Key, Expects, Writes, Saw int
	Reads                     bool
	Began, Ended              int64
}

func byKey(history []porcupine.Operation) (parts [][]porcupine.Operation) {
	keys := map[int][]porcupine.Operation{}
	for _, operation := range history {
		key := operation.Input.(call).Key
		keys[key] = append(keys[key], operation)
	}
	for _, part := range keys {
		parts = append(parts, part)
	}
	return parts
}

func step(state, input, _ any) (bool, any) {
	value, c := state.(int), input.(call)
	isPossible := c.Ended == 0 || c.Saw == value
	if !c.Reads && value == c.Expects {
		return isPossible, c.Writes
	}
	return isPossible, value
}

func main() {
	var calls []call
	if err := json.NewDecoder(os.Stdin).Decode(&calls); err != nil {
		log.Fatal(err)
	}
	var history []porcupine.Operation
	for _, c := range calls {
		operation := porcupine.Operation{Input: c, Call: c.Began, Return: c.Ended}
		if c.Ended == 0 {
			operation.Return = math.MaxInt64
		}
		history = append(history, operation)
	}
	model := porcupine.Model{Partition: byKey, Init: func() any { return 0 }, Step: step}
	fmt.Println(porcupine.CheckOperationsTimeout(model, history, 2*time.Minute))
}
