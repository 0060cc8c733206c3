// The rows of ../pharo/pauses.tsv. It prints the longest time between two readings of the clock, in
// microseconds.
package main

import (
	"fmt"
	"os"
	"time"
)

var last time.Time
var worst time.Duration

func tick() {
	now := time.Now()
	if now.Sub(last) > worst {
		worst = now.Sub(last)
	}
	last = now
}

func window() {
	messages := make([][]byte, 200000)
	last = time.Now()
	for i := 1; i <= 1000000; i++ {
		message := make([]byte, 1024)
		for j := range message {
			message[j] = byte(i)
		}
		messages[i%200000] = message
		tick()
	}
}

type association struct {
	key   int
	value *[8]*association
}

func churn() {
	const megabytes = 1000
	rows := make([][]*association, megabytes*10)
	for i := range rows {
		rows[i] = make([]*association, 1000)
		for j := range rows[i] {
			rows[i][j] = &association{j, new([8]*association)}
		}
	}
	seed := 1
	last = time.Now()
	for i := 0; i < megabytes*300; i++ {
		seed = seed * 48271 % 2147483647
		row := rows[seed%len(rows)]
		for j := 1; j <= 100; j++ {
			row[(seed+j*7)%1000] = &association{j, new([8]*association)}
		}
		tick()
	}
}

func main() {
	map[string]func(){"window": window, "churn": churn}[os.Args[1]]()
	fmt.Println(worst.Microseconds())
}
