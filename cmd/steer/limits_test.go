package main_test

import (
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// compose FILE COUNT TEXT [COUNT TEXT]... writes each text that many times. In a text, \n is a newline,
	// %i counts from 0 and %j from 1.
	commands["compose"] = func(ts *testscript.TestScript, _ bool, args []string) {
		var script strings.Builder
		for parts := args[1:]; len(parts) > 0; parts = parts[2:] {
			count, err := strconv.Atoi(parts[0])
			ts.Check(err)
			text := strings.ReplaceAll(parts[1], `\n`, "\n")
			for i := range count {
				script.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "%i", strconv.Itoa(i)), "%j", strconv.Itoa(i+1)))
			}
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(script.String()), 0o644))
	}
}
