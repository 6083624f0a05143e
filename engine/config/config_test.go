package config

import (
	"os"
	"path/filepath"
	"testing"
)

func scratchProject(t *testing.T) (project Project, save func(text string)) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, "data"))
	project = Project{Root: t.TempDir(), ID: "/src/app/.git"}
	return project, func(text string) { writeFile(t, filepath.Join(project.Root, ".steer.yaml"), []byte(text)) }
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestApprovalIsOfTheText(t *testing.T) {
	project, save := scratchProject(t)
	save("packs: [a]\n")
	if c := Load(project); c.Pending == nil || c.Approved != nil || c.Approve() != nil {
		t.Fatalf("a new file must be pending and approvable: %+v", c)
	}
	save("\ufeffpacks: [a]\r\n")
	if c := Load(project); c.Pending != nil {
		t.Error("a byte order mark and CRLF made an approved file pending")
	}
	save("packs: [b]\n")
	if c := Load(project); c.Pending.Get("packs").Strings()[0] != "b" || c.Approved.Get("packs").Strings()[0] != "a" {
		t.Errorf("an edit must be pending over the approved version: %+v", c)
	}
	if err := project.Forget(); err != nil || Load(project).Approved != nil {
		t.Errorf("the approval was not forgotten: %v", err)
	}
}

// The store is written out as format 1 has it, so that a change which would lose users' approvals fails here.
func TestApprovalsOfFormat1Open(t *testing.T) {
	project, save := scratchProject(t)
	store := filepath.Join(os.Getenv("XDG_DATA_HOME"), "steer/approved/v1/53ee4efe22a2a961a163a801f6200799")
	const name = "7a8f0c1278b495688e01e7e8d4f84c59f0a5332fa05e6ca7864d0f66c52663c2.yaml"
	writeFile(t, filepath.Join(store, name), []byte("packs: [a]\n"))
	writeFile(t, filepath.Join(store, "last"), []byte(name+"\n"))
	if c := Load(project); !c.Missing || c.Approved.Get("packs") == nil {
		t.Errorf("the last approved version is not in force: %+v", c)
	}
	save("packs: [a]\n")
	if c := Load(project); c.Pending != nil || c.Approved == nil {
		t.Errorf("the file is not approved: %+v", c)
	}
}

func TestCacheIsNeverNeeded(t *testing.T) {
	project, save := scratchProject(t)
	const text = "rules:\n  - {name: a, tag: 1.10, empty: , list: [[], {}]}\n  - name: b\n"
	save(text)
	if err := Load(project).Approve(); err != nil {
		t.Fatal(err)
	}
	store, _ := project.store()
	caches, _ := filepath.Glob(filepath.Join(store, "*"+cacheSuffix))
	if len(caches) != 1 || !Load(project).Approved.loadNodes(store) {
		t.Fatalf("no usable cache among %v", caches)
	}
	whole, _ := os.ReadFile(caches[0])
	states := [][]byte{whole}
	for i := range whole {
		flipped := append([]byte{}, whole...)
		flipped[i] ^= 1
		states = append(states, whole[:i], flipped)
	}
	for _, data := range states {
		writeFile(t, caches[0], data)
		file := Load(project).Approved
		rules := file.Get("rules").List()
		if !file.Root.Equal(Parse("c.yaml", []byte(text)).Root) || rules[0].Get("tag").Str() != "1.10" || rules[1].Problem("").Line != 3 {
			t.Fatalf("the config was misread with the cache %q", data)
		}
	}
}
