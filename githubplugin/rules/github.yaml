rules:
  - name: pr-body-from-vault-file
    on: [gh.pr.create, gh.pr.edit]
    when:
      setsBody: true
      missingVaultBodyFile: {section: prs}
    noOverride: true
    reason: >-
      {{.Finding}} Pull-request bodies are kept in a napkin vault, a folder that holds `.napkin/`: write this one to
      {{quote .VaultPath}} and pass that with `--body-file`. If this project uses no vault, a person can add
      `disabledRules: [pr-body-from-vault-file, issue-body-from-vault-file]` to .steer.yaml and run `steer trust`.
    examples:
      block:
        - 'gh pr create --title "Keep the total (fixes #7)" --body "Fixes #7"'
        - 'echo "Fixes #7" >body.md && gh pr edit 9 --body-file body.md'
      allow:
        - 'mkdir -p ../notes/.napkin ../notes/widgets/prs && echo "Fixes #7" >../notes/widgets/prs/total.md && gh pr edit 9 -F ../notes/widgets/prs/total.md'
        - gh pr edit 9 --add-reviewer octocat

  - name: pr-create-needs-issue-link
    on: gh.pr.create
    when:
      closesIssue: {in: [title, body], value: false}
    noOverride: true
    reason: >-
      {{.Finding}} A pull request names the issue it closes in both its title and its body, as in
      `--title "<summary> (closes #<issue>)"` with a line `Closes #<issue>` in the body. Find the issue with
      `gh issue list`, or open one; do not guess a number.
    examples:
      block:
        - 'gh pr create --title "Keep the total" --body "Fixes #7"'
        - 'gh pr create --draft --title "Keep the total (fixes #7)" --body "About #7"'
      allow: ['gh pr create --title "Keep the total (fixes #7)" --body "Fixes #7"']

  - name: pr-merge-needs-closing-keywords
    on: gh.pr.merge
    when:
      closesIssue: {in: [subject, body], value: false}
    noOverride: true
    reason: >-
      {{.Finding}} A merge names the issue it closes in both its subject and its body: pass
      `--subject "<summary> (closes #<issue>)" --body "Closes #<issue>"`. `gh pr view` shows which issue that is.
    examples:
      block: [gh pr merge 9 --squash, 'gh pr merge 9 --squash --subject "Keep the total" --body "Fixes #7"']
      allow: ['gh pr merge 9 --squash --subject "Keep the total (fixes #7)" --body "Fixes #7"', gh pr merge 9 --disable-auto]

  - name: issue-body-from-vault-file
    on: [gh.issue.create, gh.issue.edit]
    when:
      setsBody: true
      missingVaultBodyFile: {section: issues}
    noOverride: true
    reason: >-
      {{.Finding}} Issue bodies are kept in a napkin vault, a folder that holds `.napkin/`: write this one to
      {{quote .VaultPath}} and pass that with `--body-file`. If this project uses no vault, a person can add
      `disabledRules: [pr-body-from-vault-file, issue-body-from-vault-file]` to .steer.yaml and run `steer trust`.
    examples:
      block: ['gh issue create --title "The total is lost" --body "After a reload."']
      allow:
        - 'mkdir -p ../notes/.napkin ../notes/widgets/issues && echo "After a reload." >../notes/widgets/issues/total.md && gh issue create -t Total -F ../notes/widgets/issues/total.md'
        - gh issue edit 7 --add-label bug

  - name: push-needs-issue-link
    on: git.push
    when:
      delete: false
      tag: false
      ref: ^refs/heads/
      protected: false
      closesIssue: false
      hasOwnCommits: true
    noOverride: true
    reason: >-
      {{.Finding}} Before {{or .Destination "a branch"}} is pushed, one of its commits must name the issue it closes:
      put a line `Closes #<issue>` in a commit message, or, with that branch checked out, add one with
      `git commit --allow-empty --only -m "Closes #<issue>"`. Find the issue with `gh issue list`, or open one; do
      not guess a number.
    examples:
      block: ['git commit -m "Keep the total" && git push -u origin HEAD']
      allow:
        - 'git commit -m "Keep the total" -m "Fixes #7" && git commit -m "Tidy" && git push -u origin HEAD'
        - 'git commit -m "Keep the total" && git push origin --tags'
        - git push origin --delete work

  - name: no-misleading-closing-keyword
    on: [git.message, gh.pr.create, gh.pr.edit, gh.pr.merge, gh.pr.revert]
    when: {misleadingKeyword: true}
    noOverride: false
    reason: |-
      {{.Finding}} Keep the rest of the text, and write these lines instead:
      {{.Corrected}}
    examples:
      block: ['git commit -m "This does not fix #7"', 'gh pr edit 9 --body "Fixes #7 and #8"']
      allow: ['git commit -m "This does not fix issue #7"', 'gh pr edit 9 --body "Fixes #7 and fixes #8"']
