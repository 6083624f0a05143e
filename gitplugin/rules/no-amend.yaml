rules:
  - name: no-amend
    on: git.commit
    when: {flag: amend}
    reason: Commits are not amended here, so that reviewers can follow each step. Make a new commit instead.
    examples:
      block: [git commit --amend --no-edit]
      allow: ['git commit -m "Explain --amend"']
