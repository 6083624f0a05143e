package engine

import (
	"github.com/steer/steer/engine/shell"
)

// Test answers one question about an action.
type Test func(*Action) Truth

// Truth is a three-valued answer. Only the engine turns Unknown into a decision.
type Truth uint8

// The three answers.
const (
	False Truth = iota
	True
	Unknown
)

// TruthOf converts a boolean.
func TruthOf(b bool) Truth {
	if b {
		return True
	}
	return False
}

// Not negates t. Unknown stays Unknown.
func (t Truth) Not() Truth {
	if t == Unknown {
		return t
	}
	return TruthOf(t == False)
}

// Or is True if either is, else Unknown if either is.
func (t Truth) Or(u Truth) Truth {
	if t == True || u == True {
		return True
	}
	return max(t, u)
}

// String returns "false", "true" or "unknown".
func (t Truth) String() string { return [...]string{"false", "true", "unknown"}[t] }

// uncertainty is Unknown if part of text is, and otherwise False.
func uncertainty(text string) Truth {
	if shell.Known(text) {
		return False
	}
	return Unknown
}
