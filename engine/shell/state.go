package shell

import "slices"

// odds is how likely bash is to take a path.
type odds uint8

const (
	likely odds = iota
	// unlikely paths follow the failure of an ordinary command. They count only where the script tests for it.
	unlikely
	// ruledOut paths cannot happen as far as the walker sees. Their commands are still reported, in case it
	// sees wrong, but their state is dropped when they meet any other path.
	ruledOut
)

// state is what is known on one path through a script. It is a value: copies are independent.
type state struct {
	dir   string
	vars  table  // process state, restored after a subshell: variables, functions, aliases, traps
	world table  // what outlives a process: files, and the facts that visitors set
	out   string // standard output so far, while something captures it
	odds  odds
}

func (s state) same(t state) bool {
	return s.dir == t.dir && s.vars.sum == t.vars.sum && s.world.sum == t.world.sum && s.out == t.out
}

func (s state) samePlace(t state) bool { return s.dir == t.dir && s.world.sum == t.world.sum }

func (s state) at(o odds) state {
	s.odds = max(s.odds, o)
	return s
}

func (s state) meet(t state) state {
	if s.dir != t.dir {
		s.dir = Unknown
	}
	if s.out != t.out {
		s.out = Unknown
	}
	s.vars, s.world, s.odds = s.vars.meet(t.vars), s.world.meet(t.world), min(s.odds, t.odds)
	return s
}

// paths is the set of states that are possible at one point. Once shared, it is never modified.
type paths []state

func (p paths) each(change func(state) state) paths {
	changed := make(paths, len(p))
	for i, s := range p {
		changed[i] = change(s)
	}
	return changed
}

func (p paths) at(o odds) paths {
	if p.best() >= o {
		return p
	}
	return p.each(func(s state) state { return s.at(o) })
}

// tested makes the unlikely paths count, because the script asks whether the command failed.
func (p paths) tested() paths {
	if !slices.ContainsFunc(p, func(s state) bool { return s.odds == unlikely }) {
		return p
	}
	return p.each(func(s state) state {
		if s.odds == unlikely {
			s.odds = likely
		}
		return s
	})
}

// join is where paths meet.
func join(a, b paths) paths {
	if len(a) == 0 && len(b) <= 1 {
		return b
	} else if len(b) == 0 && len(a) == 1 {
		return a
	}
	if len(a) == 1 && len(b) == 1 {
		switch same := a[0].same(b[0]) || a[0].odds == ruledOut && b[0].odds == ruledOut && a[0].samePlace(b[0]); {
		case a[0].odds <= b[0].odds && same, a[0].odds < ruledOut && b[0].odds == ruledOut:
			return a
		case same, a[0].odds == ruledOut && b[0].odds < ruledOut:
			return b
		}
	}
	return slices.Concat(a, b).reduced()
}

// reduced drops the states that are repeated or ruled out, and merges those that are too many. It reuses p's memory.
func (p paths) reduced() paths {
	possible := p.best() != ruledOut
	joined := p[:0]
	for _, s := range p {
		if possible && s.odds == ruledOut {
			continue
		}
		alike := s.same
		if !possible { // one sample of the variables will do
			alike = s.samePlace
		}
		if i := slices.IndexFunc(joined, alike); i >= 0 {
			joined[i].odds = min(joined[i].odds, s.odds)
		} else {
			joined = append(joined, s)
		}
	}
	if len(joined) > maxPaths {
		joined = joined.group(func(s, t state) bool { return s.odds == t.odds && s.samePlace(t) })
	}
	if len(joined) > maxPaths {
		joined = joined.group(func(s, t state) bool { return s.odds == t.odds })
	}
	return joined
}

func (p paths) group(alike func(s, t state) bool) paths {
	var groups paths
	for _, s := range p {
		if i := slices.IndexFunc(groups, func(t state) bool { return alike(s, t) }); i >= 0 {
			groups[i] = groups[i].meet(s)
		} else {
			groups = append(groups, s)
		}
	}
	return groups
}

// one reduces the paths to what they agree on.
func (p paths) one() state {
	s := p[0]
	for _, t := range p[1:] {
		s = s.meet(t)
	}
	return s
}

// flow is how a command can end. Once a command has been walked neither side is empty, though one may be ruled out.
type flow struct{ ok, fail paths }

func (f flow) join(g flow) flow { return flow{join(f.ok, g.ok), join(f.fail, g.fail)} }

// outcome sums up the exit status.
func (f flow) outcome() Outcome {
	switch ok, fail := f.ok.best(), f.fail.best(); {
	case ok == fail:
		return Either
	case ok > fail:
		return Fails
	case fail == ruledOut:
		return Succeeds
	}
	return Presumed
}

func (p paths) best() odds {
	best := ruledOut
	for _, s := range p {
		best = min(best, s.odds)
	}
	return best
}

func (f flow) each(change func(state) state) flow {
	return flow{f.ok.each(change), f.fail.each(change)}
}

// settle gives the paths after ";": a command is taken to have succeeded unless it may well have failed.
func (f flow) settle() paths {
	if len(f.ok) == 1 && len(f.fail) == 1 && f.ok[0].odds < f.fail[0].odds {
		return f.ok
	}
	best := min(f.ok.best(), f.fail.best())
	worse := func(s state) bool { return s.odds != best }
	return join(f.ok.without(worse), f.fail.without(worse))
}

func (p paths) without(drop func(state) bool) paths {
	if !slices.ContainsFunc(p, drop) {
		return p
	}
	var kept paths
	for _, s := range p {
		if !drop(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// Outcome is what is known in advance about a command's exit status.
type Outcome uint8

const (
	// Presumed is the default: the command is taken to succeed, except where the script tests it.
	Presumed Outcome = iota
	// Succeeds is for a command that can be seen to work.
	Succeeds
	// Fails is for a command that can be seen not to.
	Fails
	// Either is for a command that is run to find something out.
	Either
)

func (p paths) end(o Outcome) flow {
	switch o {
	case Presumed:
		return flow{p, p.at(unlikely)}
	case Succeeds:
		return flow{p, p.at(ruledOut)}
	case Fails:
		return flow{p.at(ruledOut), p}
	}
	return flow{p, p}
}

func (s state) end(o Outcome) flow { return o.between(s, s) }

// between gives the flow of a command that leaves one state if it succeeds and another if it fails.
func (o Outcome) between(ok, fail state) flow {
	switch o {
	case Presumed:
		fail = fail.at(unlikely)
	case Succeeds:
		fail = fail.at(ruledOut)
	case Fails:
		ok = ok.at(ruledOut)
	case Either:
	}
	both := paths{ok, fail}
	return flow{both[:1:1], both[1:]}
}
