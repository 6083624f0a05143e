package code

import "strings"

// bindMembers reads a list of the members of a module or an object, each perhaps followed by renames and the name it gets here.
func (r *reader) bindMembers(module value, renames string) {
	for ; r.more(); r.i++ {
		if t := r.peek(0); t.is(" * ") {
			r.starred = append(r.starred, module.name)
		} else if t.kind == word {
			if listed(renames, r.peek(1).text) {
				r.i += 2
			}
			member, found := module.named[t.text]
			if module.shape == reference {
				member = referenceTo(module.name + "." + t.text)
			} else if !found {
				member = unknown()
			}
			r.vars[r.peek(0).text] = member
		}
	}
}

func (r *reader) importPython() {
	from := r.peek(0).says(" from ")
	start := r.i + 1
	for r.i++; r.more() && !r.peek(0).first && !r.peek(0).is(" ; "); {
		r.i = max(r.i, r.peek(0).end) + 1
	}
	line := r.part(start, r.i)
	for line.more() {
		name := ""
		for ; line.more() && !line.peek(0).is(" , ") && !line.peek(0).says(" import as "); line.i++ {
			name += line.peek(0).text
		}
		module := r.module(name)
		line.i++
		if from {
			line.bindMembers(module, " as ")
		} else if line.peek(-1).says(" as ") {
			r.vars[line.peek(0).text] = module
			line.i += 2
		}
	}
}

func (r *reader) importJavaScript() {
	start := r.i + 1
	for r.i++; r.more() && r.peek(0).kind != literal && !r.peek(0).is(" ; = "); {
		r.i++
	}
	module := r.module(strings.Join(r.peek(0).parts, ""))
	for names := r.part(start, r.i-1); names.more(); {
		if t := names.peek(0); t.is(" { ") {
			names.enter().bindMembers(module, " as ")
		} else if names.i++; t.kind == word && t.text != "as" {
			r.vars[t.text] = module
		}
	}
}

func (m *machine) module(name string) value {
	root, _, _ := strings.Cut(strings.TrimPrefix(name, "node:"), ".")
	m.Opaque = m.Opaque || listed(gitLibraries, root)
	return referenceTo(strings.TrimPrefix(name, "node:"))
}
