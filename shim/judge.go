package shim

import (
	"strings"

	"github.com/steer/steer/engine"
	"github.com/steer/steer/shim/internal/carry"
)

// Canary is a command that does nothing, and that steer blocks under any config. It shows whether steer is in the way.
const Canary = ": steer-canary"

// CanaryRule names the block that Canary gets.
const CanaryRule = "canary"

// warnedVar names a script whose warnings an earlier check has logged.
const warnedVar = "STEER_WARNED"

// Judge judges a script for an agent and records the verdict. Via names the caller.
// The error is that of a journal that cannot be written, which changes no verdict.
func Judge(e *engine.Engine, script string, req engine.Request, via string) (*engine.Verdict, error) {
	verdict := e.Script(script, req)
	if strings.TrimSpace(script) == Canary {
		verdict.Block = &engine.Block{Rule: CanaryRule, Source: "steer", Subject: Canary, Reason: "steer is guarding these commands. Nothing is wrong."}
		return verdict, nil
	}
	if verdict.Block == nil && verdict.Warnings != nil {
		if req.Getenv(warnedVar) == carry.Digest(script) {
			return verdict, nil
		}
		verdict.Env = append(verdict.Env, warnedVar+"="+carry.Digest(script))
	}
	return verdict, verdict.Record(via)
}
