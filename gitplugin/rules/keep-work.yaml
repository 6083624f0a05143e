rules:
  - name: keep-work
    command: [git checkout, git switch, git restore, git reset, git clean, git stash drop, git stash clear, git branch]
    when: {losesWork: true}
    noOverride: false
    reason: >-
      This would destroy work that exists nowhere else, and it may be someone else's. Look first with `git status`
      and `git diff`; keep files with `git stash push -u`, and commits by merging or pushing them.
    examples:
      block: ['echo draft >notes.txt && git clean -fd', 'git stash && git stash drop']
      allow: [git clean -nd, git restore --staged ., git stash apply && git stash drop]
