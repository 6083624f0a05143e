package hooks

import (
	"bytes"
	"fmt"
	"sync"
	"time"
)

// Status is how a job has ended.
type Status string

// The ways for a job to end.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Report is what came of a hook's jobs.
type Report struct {
	Hook   string   `json:"hook"`
	Passed bool     `json:"passed"`
	Reason string   `json:"reason,omitempty"` // why the hook failed, if that is not one job's doing
	Jobs   []Result `json:"jobs"`             // the project's and then the user's, as they are declared
}

// Result is what came of one job.
type Result struct {
	Name     string   `json:"name"`
	Source   string   `json:"source"` // project or user
	Status   Status   `json:"status"`
	Reason   string   `json:"reason,omitempty"` // why it failed or was skipped
	Seconds  float64  `json:"seconds"`
	Isolated bool     `json:"isolated"`        // it ran on the private copy
	Fixed    []string `json:"fixed,omitempty"` // the files that it changed
	Notes    []string `json:"notes,omitempty"`
	Output   string   `json:"output"` // standard output and error, in the order written
}

// progress is a job on its way to a Result. Its tasks take the lock, and so run one at a time.
type progress struct {
	sync.Mutex
	*Result
	job     *job
	tasks   []task
	left    int
	verbose bool
	started time.Time
	output  bytes.Buffer
}

func (p *progress) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}
