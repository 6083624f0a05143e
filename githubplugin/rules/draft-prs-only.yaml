rules:
  - name: pr-create-must-be-draft
    on: [gh.pr.create, gh.pr.revert]
    when: {draft: false}
    reason: >-
      Pull requests start as drafts here. Add `--draft`, and leave out `--web`, which gh does not take with it.
      Once the work is ready for review, `gh pr ready` says so.
    examples:
      block: [gh pr create --fill, gh pr new --fill --draft=false, 'gh pr create --title "Explain --draft"']
      allow: [gh pr create --fill --draft, gh pr new -df, gh pr ready 7, gh pr create --help]
