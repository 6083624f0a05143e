rules:
  - name: no-main-commit-github
    extends: no-main-commit
    when:
      protected: {value: true, onUnknown: allow}
      remote: {pattern: '(?i)^([a-z+]+://)?([^/]*[@.])?github\.com[/:]', onUnknown: allow}
    reason: >-
      {{.Branch}} is protected: changes reach it through pull requests. Run `git switch -c <branch>`,
      which keeps your changes, commit there, then `git push -u origin HEAD` and `gh pr create`.
    examples:
      block: ['git switch -C main && git commit -m "Fix the cart"']
      allow: ['git switch -c fix-cart && git commit -m "Fix the cart"']

  - name: no-main-commit
    on: git.commit
    when: {protected: true}
    noOverride: false
    reason: >-
      {{if .Branch}}{{.Branch}} is protected: do not commit to it directly. Run{{else}}This commit may land on a
      protected branch. If the script changes directory or branch first, commit in a separate command. Otherwise
      run{{end}} `git switch -c <branch>`, which keeps your changes, and commit there.
    examples:
      block: ['git switch -C main && git commit -m "Fix the cart"', 'git switch -C main && git revert HEAD']
      allow: ['git switch -c fix-cart && git commit -m "Fix the cart"', 'git switch -C main && git commit --dry-run']

  - name: no-main-push
    on: git.push
    when: {protected: true}
    noOverride: false
    reason: >-
      {{if not .Destination}}This push may reach a protected branch. Name what to push, as in
      `git push origin <branch>` or `git push origin refs/tags/<tag>`.{{else if eq .Delete "true"}}{{.Destination}} is protected and must not be deleted.
      Leave it as it is.{{else}}{{.Destination}} is protected: do not push to it directly. Push a branch of your own
      with `git push origin HEAD:refs/heads/<branch>`, and have that reviewed and merged.{{end}}
    examples:
      block: [git push origin main, git push origin HEAD:main, git push origin --delete main]
      allow: [git push origin fix-cart, git push origin --tags]
