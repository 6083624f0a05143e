package shell

import (
	"cmp"
	"hash/maphash"
	"iter"
	"strings"
)

// table is an immutable ordered map, so that every path through a script can keep its own at no cost.
// It is a treap whose priorities are key hashes. The zero value is empty.
type table struct {
	root *entry
	sum  uint64 // equal for equal contents
}

type entry struct {
	key, value     string
	priority, hash uint64
	left, right    *entry
}

var seed = maphash.MakeSeed()

func (t table) find(key string) *entry {
	e := t.root
	for e != nil {
		switch order := strings.Compare(key, e.key); {
		case order < 0:
			e = e.left
		case order > 0:
			e = e.right
		default:
			return e
		}
	}
	return nil
}

// get returns "" for a key that is absent.
func (t table) get(key string) string {
	if e := t.find(key); e != nil {
		return e.value
	}
	return ""
}

// with returns the table with key set. Setting "" removes it.
func (t table) with(key, value string) table {
	old := t.find(key)
	if old == nil && value == "" || old != nil && old.value == value {
		return t
	}
	if old != nil {
		t.sum ^= old.hash
	}
	if value == "" {
		return table{t.root.remove(key), t.sum}
	}
	fresh := entry{key: key, value: value, priority: maphash.String(seed, key), hash: maphash.Comparable(seed, [2]string{key, value})}
	return table{t.root.insert(&fresh), t.sum ^ fresh.hash}
}

// remove takes out a key that is present.
func (e *entry) remove(key string) *entry {
	if key == e.key {
		return merge(e.left, e.right)
	}
	top := *e
	if key < e.key {
		top.left = e.left.remove(key)
	} else {
		top.right = e.right.remove(key)
	}
	return &top
}

// merge joins two trees. Every key of low is less than every key of high.
func merge(low, high *entry) *entry {
	if low == nil || high == nil {
		return cmp.Or(low, high)
	}
	if low.priority > high.priority {
		top := *low
		top.right = merge(low.right, high)
		return &top
	}
	top := *high
	top.left = merge(low, high.left)
	return &top
}

func (e *entry) insert(fresh *entry) *entry {
	if e == nil {
		leaf := *fresh
		return &leaf
	}
	top := *e
	switch order := strings.Compare(fresh.key, e.key); {
	case order == 0:
		top.value, top.hash = fresh.value, fresh.hash
	case order < 0:
		top.left = e.left.insert(fresh)
		if child := top.left; child.priority > top.priority {
			top.left, child.right = child.right, &top
			return child
		}
	default:
		top.right = e.right.insert(fresh)
		if child := top.right; child.priority > top.priority {
			top.right, child.left = child.left, &top
			return child
		}
	}
	return &top
}

// under yields the entries whose keys start with prefix, in order.
func (t table) under(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) { t.root.visit(prefix, yield) }
}

func (e *entry) visit(prefix string, yield func(string, string) bool) bool {
	if e == nil {
		return true
	}
	inside := strings.HasPrefix(e.key, prefix)
	if e.key >= prefix && !e.left.visit(prefix, yield) {
		return false
	}
	if inside && !yield(e.key, e.value) {
		return false
	}
	return !inside && e.key > prefix || e.right.visit(prefix, yield)
}

// meet returns the table in which every key that the two disagree on is Unknown.
func (t table) meet(other table) table {
	if t.sum == other.sum {
		return t
	}
	met := t
	disagree := func(key string) { met = met.with(key, Unknown) }
	t.root.differences(other, disagree)
	other.root.differences(t, disagree)
	return met
}

// differences skips the subtrees that other shares, so it costs as much as the two have diverged.
func (e *entry) differences(other table, report func(key string)) {
	if e == nil {
		return
	}
	twin := other.find(e.key)
	if twin == e {
		return
	}
	if twin == nil || twin.value != e.value {
		report(e.key)
	}
	e.left.differences(other, report)
	e.right.differences(other, report)
}
