package config

import (
	"encoding/binary"
	"hash/adler32"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Decoding YAML would be most of what a config adds to a shell's start, so approving also stores the decoded
// nodes. The cache is named after the text it was made from, so it is never stale; if it is absent or damaged,
// the text is decoded. It is a checksum, the number of nodes, and then the nodes in depth-first order.
const cacheSuffix = ".nodes1" // the digit is the version of that layout

// saveNodes caches a file that has passed every check.
func (f *File) saveNodes(store string) {
	var body []byte
	var count uint64
	var write func(n *Node)
	write = func(n *Node) {
		shape := uint64(n.Kind) << 1
		count++
		if n.typed {
			shape |= 1
		}
		for _, number := range []uint64{shape, uint64(len(n.Items)), uint64(len(n.Key)), uint64(len(n.Text))} {
			body = binary.AppendUvarint(body, number)
		}
		body = append(append(body, n.Key...), n.Text...)
		for _, item := range n.Items {
			write(item)
		}
	}
	write(f.Root)
	body = append(binary.AppendUvarint(nil, count), body...)
	data := append(binary.BigEndian.AppendUint32(nil, adler32.Checksum(body)), body...)
	_ = renameio.WriteFile(filepath.Join(store, f.version()+cacheSuffix), data, 0o600) // it only saves time
}

// loadNodes reports whether it has set Root from the cache.
func (f *File) loadNodes(store string) bool {
	data, err := os.ReadFile(filepath.Join(store, f.version()+cacheSuffix))
	if err != nil || len(data) < 5 || binary.BigEndian.Uint32(data) != adler32.Checksum(data[4:]) {
		return false
	}
	text, at := string(data), 4
	number := func() int {
		value, size := binary.Uvarint(data[at:])
		at += size
		return int(value)
	}
	nodes := make([]Node, number())
	links := make([]*Node, len(nodes))
	var read func(parent *Node) *Node
	read = func(parent *Node) *Node {
		n, shape, items, keySize, textSize := &nodes[0], number(), number(), number(), number()
		*n = Node{
			Kind: Kind(shape >> 1), typed: shape&1 == 1, file: f, parent: parent,
			Key: text[at : at+keySize], Text: text[at+keySize : at+keySize+textSize], Items: links[:items:items],
		}
		nodes, links, at = nodes[1:], links[items:], at+keySize+textSize
		for i := range n.Items {
			n.Items[i] = read(n)
		}
		return n
	}
	f.Root = read(nil)
	return true
}
