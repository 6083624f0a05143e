package main_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// awsCLI returns an aws that has Converse: STEER_TEST_AWS, which must work, or else the one on PATH.
func awsCLI(t *testing.T) string {
	named := os.Getenv("STEER_TEST_AWS")
	path, err := exec.LookPath(cmp.Or(named, "aws"))
	if err == nil && named == "" {
		probe := exec.Command(path, "bedrock-runtime", "converse", "--generate-cli-skeleton", "--endpoint-url", "http://127.0.0.1:1")
		probe.Env = awsEnv(t.TempDir(), path)
		err = probe.Run()
	}
	if err != nil && named == "" {
		t.Skipf("no aws CLI with bedrock-runtime converse is on PATH or in STEER_TEST_AWS: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return path
}

func awsEnv(home, aws string) []string {
	return []string{
		"HOME=" + home, "PATH=" + filepath.Dir(aws) + ":" + os.Getenv("PATH"),
		"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_EC2_METADATA_DISABLED=true",
	}
}

// TestBedrockJudge has the real aws CLI call a server on loopback.
func TestBedrockJudge(t *testing.T) {
	t.Parallel()
	aws := awsCLI(t)
	says := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"output":{"message":{"role":"assistant","content":[{"text":%q}]}},"stopReason":"end_turn"}`, text)
		}
	}
	throttles := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amzn-Errortype", "ThrottlingException")
		w.WriteHeader(http.StatusTooManyRequests)
		fmt.Fprint(w, `{"message":"Too many requests"}`)
	}
	for name, c := range map[string]struct {
		reply   http.HandlerFunc
		timeout string
		status  int
		output  string
	}{
		"block":     {says("BLOCK\nIt pushes to main."), "2m", 1, "(It pushes to main)"},
		"allow":     {says("ALLOW"), "2m", 0, ""},
		"throttled": {throttles, "2m", 0, "ThrottlingException"},
		"rambling":  {says("I would not BLOCK this"), "2m", 0, "neither BLOCK nor ALLOW"},
		"garbage":   {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>BLOCK") }, "2m", 0, "passes unjudged"},
		"timeout":   {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "4s", 0, "no answer within 4s"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			prompts := make(chan string, 10)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				prompts <- conversePrompt(t, r)
				c.reply(w, r)
			}))
			defer server.Close() // which waits for a CLI that outlives its timeout

			home := t.TempDir()
			config := filepath.Join(home, ".config/steer/config.yaml")
			setting := fmt.Sprintf("judge: {provider: bedrock, endpoint: %q, timeout: %s}\n", server.URL, c.timeout)
			if err := os.MkdirAll(filepath.Dir(config), 0o700); err != nil || os.WriteFile(config, []byte(setting), 0o600) != nil {
				t.Fatal("cannot write the config", err)
			}
			const code = `os.system("git push origin " + größe)`
			check := exec.Command(filepath.Join(binDir, "steer"), "check", "python3 -c '"+code+"'")
			check.Dir, check.Env = home, awsEnv(home, aws)
			out, _ := check.CombinedOutput()
			if got := check.ProcessState.ExitCode(); got != c.status || !bytes.Contains(out, []byte(c.output)) || c.output == "" && bytes.Contains(out, []byte("warning")) {
				t.Errorf("exit status %d, want %d and %q in:\n%s", got, c.status, c.output, out)
			}
			select {
			case prompt := <-prompts:
				if !strings.Contains(prompt, code) {
					t.Errorf("the prompt lacks the code:\n%s", prompt)
				}
			default:
				if name != "timeout" { // a busy machine may spend all of that on starting Python
					t.Error("the server got no request")
				}
			}
		})
	}
}

// conversePrompt checks that a request is a signed Converse call to the default model and region, and returns its text.
func conversePrompt(t *testing.T, r *http.Request) string {
	var body struct {
		Messages []struct {
			Role    string
			Content []struct{ Text string }
		}
	}
	if r.URL.Path != "/model/us.anthropic.claude-haiku-4-5-20251001-v1:0/converse" || !strings.Contains(r.Header.Get("Authorization"), "/us-east-1/bedrock/") {
		t.Errorf("unexpected request: %s, %s", r.URL, r.Header.Get("Authorization"))
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil || len(body.Messages) != 1 || len(body.Messages[0].Content) != 1 {
		t.Errorf("unexpected body: %+v, %v", body, err)
		return ""
	}
	return body.Messages[0].Content[0].Text
}
