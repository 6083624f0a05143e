// Command bench measures steer beside the alternatives. Run it from the root of the repository:
//
//	go run ./cmd/internal/bench [-runs N] [shim] [agent] [commit] [large]
//
// It builds steer, works in a scratch directory with a cleared environment, and fetches the peers with npm.
// The contenders of a comparison take turns, so that a busy moment costs them alike; figures are medians.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
)

var suites = []struct {
	name string
	run  func(*lab)
}{
	{"shim", shimSuite},
	{"agent", agentSuite},
	{"commit", func(l *lab) { commitSuite(l, 10) }},
	{"large", func(l *lab) { commitSuite(l, 50_000) }},
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 500, "turns for each shim; the slower comparisons take fewer")
	binary := flag.String("steer", "", "measure this binary instead of building one")
	flag.Parse()
	chosen := flag.Args()
	for _, name := range chosen {
		if !slices.Contains([]string{"shim", "agent", "commit", "large"}, name) {
			log.Fatalf("bench: no suite is called %q; choose from shim, agent, commit and large", name)
		}
	}
	dir, err := os.MkdirTemp("", "steer-bench-")
	check(err)
	l := newLab(dir, *binary, max(*runs, 10))
	for _, suite := range suites {
		if len(chosen) == 0 || slices.Contains(chosen, suite.name) {
			suite.run(l)
			fmt.Println()
		}
	}
	check(os.RemoveAll(dir))
}

// check ends the run, leaving the scratch directory to be looked into.
func check(err error) {
	if err != nil {
		log.Fatal("bench: ", err)
	}
}
