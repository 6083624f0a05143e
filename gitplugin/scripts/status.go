package scripts

import "github.com/steer/steer/engine"

// JudgeStatus describes the model judge for `steer doctor`. State is "" if none is configured,
// and fix is "" if nothing is wrong. It calls no model.
func JudgeStatus(*engine.Engine) (state, fix string) { return "", "" }
