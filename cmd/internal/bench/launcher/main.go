// Command launcher only execs bash. It is the least that a shim written in Go can cost.
package main

import (
	"os"
	"syscall"
)

func main() {
	panic(syscall.Exec(os.Getenv("BENCH_BASH"), os.Args, os.Environ()))
}
