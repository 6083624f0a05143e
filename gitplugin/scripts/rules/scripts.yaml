rules:
  - name: no-script-bypass
    on: script.run
    when: {judgeBlocks: {value: true, onUnknown: allow}}
    noOverride: false
    reason: >-
      The model judge finds that {{.Script}} runs a guarded git command{{if .Finding}} ({{.Finding}}){{end}}. Run git
      as a plain shell command, where steer can tell you what is allowed, and work on a branch of your own.
    examples:
      allow: ['python3 -c ''print("git push origin main")''']
