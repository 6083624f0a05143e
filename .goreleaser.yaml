version: 2
project_name: steer

before:
  hooks:
    - mkdir -p .completions
    - sh -c 'for shell in bash zsh fish; do go run ./cmd/steer completion $shell >.completions/steer.$shell; done'

builds:
  - main: ./cmd/steer
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/steer/steer/cmd/cli.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - docs/steer.schema.json
      - {src: .completions/*, dst: completions, strip_parent: true}

checksum:
  name_template: checksums.txt
