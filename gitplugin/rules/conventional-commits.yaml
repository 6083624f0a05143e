rules:
  - name: conventional-commits
    on: git.message
    when:
      not:
        subject:
          pattern:
            - '^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^()]+\))?!?: \S'
            - '^(Merge |Revert "|Reapply "|(fixup|squash|amend)! )'
          onUnknown: allow # commit-msg sees the real text
    reason: >-
      "{{.Subject}}" is not a Conventional Commit. Write `type(optional scope): summary`, where type is feat, fix, docs,
      style, refactor, perf, test, build, ci, chore or revert.
    examples:
      block: ['git commit -m "Fix the cart"']
      allow: ['git commit -m "fix(cart): keep the total"', 'git commit -m "feat!: drop the old API"']
