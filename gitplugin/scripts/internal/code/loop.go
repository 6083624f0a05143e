package code

// maxRounds is the longest list over which a loop is followed item by item.
const maxRounds = 100

// repeat reads a loop's body for each item but the last, which it only binds: the caller goes on into the body.
// If the items are unknown or too many, the loop's variables are unknown.
func (r *reader) repeat(over value, bind func(value), body *reader) {
	if over.shape != list || len(over.items) == 0 || len(over.items) > maxRounds {
		bind(unknown())
		return
	}
	last := len(over.items) - 1
	for _, item := range over.items[:last] {
		// Half of each limit is kept for the rest of the program.
		if r.steps < maxSteps/2 || len(r.Calls) > maxCalls/2 {
			bind(unknown())
			return
		}
		bind(item)
		r.depth++
		body.part(body.i, body.stop).run()
		r.depth--
	}
	bind(over.items[last])
}

// loop reads the head of a for loop.
func (r *reader) loop() {
	start := r.i
	over, bind := r.loopHead()
	var body *reader
	switch t := r.peek(0); {
	case r.Language == Python && t.is(" : "):
		body = r.part(r.i+1, r.indentedEnd(start))
	case r.Language == Ruby:
		body = r.part(r.i, r.at(start).end)
	case t.is(" { "):
		body = r.part(r.i+1, t.end)
	case r.Language == JavaScript || r.Language == PHP:
		body = r.part(r.i-1, r.stop).restOfStatement()
	default:
		over = unknown()
	}
	r.repeat(over, bind, body)
}

// loopHead returns what a for loop goes over, and a function that gives its variables one item.
func (r *reader) loopHead() (over value, bind func(value)) {
	r.i++
	head := r
	if r.peek(0).is(" ( ") && r.Language != Python {
		head = r.enter()
		defer head.run()
	}
	if r.Language == PHP {
		over = head.expression().values()
		if !head.peek(0).says(" as ") {
			return unknown(), func(value) {}
		}
		head.i++
		if head.peek(1).is(" => ") {
			r.vars[head.peek(0).text] = unknown()
			head.i += 2
		}
		return over, head.part(head.i, head.stop).bindLoop
	}
	start := head.i
	for t := head.peek(0); head.more() && !t.says(" in of ") && !t.is(" ; = ") && (r.Language != Perl || t.kind == word); t = head.peek(0) {
		head.i = max(head.i, t.end) + 1
	}
	names := head.part(start, head.i)
	switch t := head.peek(0); {
	case t.says(" of "), t.says(" in ") && r.Language != JavaScript:
		head.i++
		return head.expression(), names.bindLoop
	case t.is(" ( "):
		return flat(head.enter().items(false)), names.bindLoop
	}
	return unknown(), names.bindLoop
}

// comprehension reads ahead for a Python loop whose body comes first.
func (r *reader) comprehension() {
	for i := r.i; i < r.stop && r.spend(1); i = max(i, r.at(i).end) + 1 {
		if r.at(i).says(" for ") {
			over, bind := r.part(i, r.stop).loopHead()
			r.repeat(over, bind, r.part(r.i, i))
			return
		}
	}
}

// iterate follows the function or block that comes next, as in forEach(c => ...) and each { |c| ... }.
func (r *reader) iterate(over value) {
	block := r.part(r.i+1, r.peek(0).end)
	for block.peek(0).says(" async function ") {
		block.i++
	}
	switch t := block.peek(0); {
	case r.functions[t.text] != nil && block.i+1 == block.stop:
		r.repeat(over, func(item value) { r.invoke(r.functions[t.text], listOf(item)) }, r.part(0, 0))
		r.enter()
	case t.is(" | "):
		start := block.i + 1
		for block.i++; block.more() && !block.peek(0).is(" | "); {
			block.i++
		}
		r.repeat(over, block.part(start, block.i).bindLoop, block)
	case r.Language == JavaScript && (t.is(" ( ") || block.peek(1).is(" => ")):
		params := block.parameters()
		r.repeat(over, func(item value) { params.bindItems(listOf(item)) }, block)
	}
}

// bindLoop gives a loop's one variable an item, or each of several a part of it.
func (r *reader) bindLoop(item value) {
	for i := r.i; i < r.stop; i = max(i, r.at(i).end) + 1 {
		if r.at(i).is(" , ") {
			r.bindItems(item)
			return
		}
	}
	r.bindItems(listOf(item))
}

// bindItems gives each name of a pattern, such as `a, [b, c], {d}, ...e`, its part of a list. It does not move the reader.
func (r *reader) bindItems(from value) {
	r.depth++
	defer func() { r.depth-- }()
	for names, n := r.part(r.i, r.stop), 0; names.more(); {
		switch t := names.peek(0); {
		case t.is(" { "):
			names.enter().bindMembers(from.item(n), " : ")
			continue
		case t.is(" [ ( "):
			names.enter().bindItems(from.item(n))
			continue
		case t.is(" , "):
			n++
		case t.kind != word || t.says(keywords):
		case from.shape == list && (t.text[0] == '@' || names.peek(-1).is(" * ... ")):
			r.vars[t.text] = listOf(from.items[min(n, len(from.items)):]...)
		default:
			r.vars[t.text] = from.item(n)
		}
		names.i++
	}
}
