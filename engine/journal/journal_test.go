package journal

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
)

func TestRedact(t *testing.T) {
	const secret = "s3cr3tS3CR3Ts3cr3tS3CR3T"
	for _, format := range []string{
		"git push https://ann:%s@example.invalid/app.git",
		"git push https://ann:%s@x@example.invalid/app.git",
		"git clone https://%s@example.invalid/app.git",
		"psql postgres://app:%s@db/app",
		"curl -H 'Authorization: Bearer %s' localhost",
		"curl -H 'X-Api-Key: %s' localhost",
		"curl -u ann:%s localhost",
		`curl -d '{"password": "%s"}' localhost`,
		"curl localhost?access_token=%s&page=2",
		"env GITHUB_TOKEN=%s gh pr list",
		"env AWS_SECRET_ACCESS_KEY='%s' aws s3 ls",
		"login --password %s",
		"echo ghp_%s",
		"echo sk-%s",
		"echo hf_%s",
	} {
		text := strings.Replace(format, "%s", secret, 1)
		if got := Redact(text); strings.Contains(got, secret) || !strings.Contains(got, "[redacted]") {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
	for _, text := range []string{
		"git push git@github.com:acme/widgets.git HEAD:main", "git push -u origin topic:main",
		"git commit -m Refresh the token daily", "git clone ssh://git@example.invalid:22/app",
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestRotationBoundsTheLogAndKeepsTheNewest(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	const writers, each = 8, 150
	filler := strings.Repeat("x", 3*maxSize/(writers*each))
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				if err := Events.Append(Record{Kind: Event, Session: strconv.Itoa(w), Event: strconv.Itoa(i), Repo: filler}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	all, err := Events.Read()
	if size := len(all) * len(filler); err != nil || size < maxSize || size > 2*maxSize+2*len(filler) {
		t.Fatalf("the log holds %d bytes: %v", size, err)
	}
	for w := range writers {
		records, _ := Events.Session(strconv.Itoa(w))
		for i, r := range records {
			if want := strconv.Itoa(each - len(records) + i); r.Event != want {
				t.Fatalf("writer %d: record %s where %s belongs", w, r.Event, want)
			}
		}
	}
}

func TestFormat1Opens(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_STATE_HOME", dir)
	const stored = `{"v":1,"time":"2026-01-02T03:04:05Z","kind":"override","rule":"r","source":"git","layer":"agent",` +
		`"via":"shim","repo":"/src/app","session":"s","command":"git commit","reason":"why"}` + "\nnot JSON\n"
	if err := os.CopyFS(filepath.Join(dir, "steer"), fstest.MapFS{"audit.jsonl": {Data: []byte(stored)}}); err != nil {
		t.Fatal(err)
	}
	want := Record{
		Version: 1, Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Kind: Override, Rule: "r", Source: "git", Layer: "agent",
		Via: "shim", Repo: "/src/app", Session: "s", Command: "git commit", Reason: "why",
	}
	if got, err := Audit.Read(); err != nil || len(got) != 1 || got[0] != want {
		t.Errorf("read %+v, %v", got, err)
	}
}
