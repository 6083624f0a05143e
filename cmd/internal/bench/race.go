package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// contender is one command to time. It must exit 0.
type contender struct {
	dir    string
	args   []string
	env    []string // besides the lab's
	stdin  string   // a file
	before func()   // runs ahead of each turn, off the clock

	times []time.Duration
	peak  int64 // resident memory in bytes
}

const warmUp = 3

// race gives the contenders their turns, starting each round with a different one.
func (l *lab) race(runs int, contenders ...*contender) {
	for round := range warmUp + runs {
		for i := range contenders {
			c := contenders[(round+i)%len(contenders)]
			if took := l.turn(c); round >= warmUp {
				c.times = append(c.times, took)
			}
		}
	}
}

func (l *lab) turn(c *contender) time.Duration {
	if c.before != nil {
		c.before()
	}
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Env = c.dir, slices.Concat(l.env, c.env)
	if c.stdin != "" {
		file, err := os.Open(c.stdin)
		check(err)
		defer file.Close()
		cmd.Stdin = file
	}
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if err != nil {
		l.run(c.dir, c.args...) // for its output
		check(fmt.Errorf("%s: %w", c.args[0], err))
	}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		unit := int64(1024)
		if runtime.GOOS == "darwin" {
			unit = 1
		}
		c.peak = max(c.peak, usage.Maxrss*unit)
	}
	return took
}

// ms returns the median time in milliseconds.
func (c *contender) ms() float64 {
	slices.Sort(c.times)
	return c.times[len(c.times)/2].Seconds() * 1000
}

func (c *contender) mb() float64 { return float64(c.peak) / (1 << 20) }
