rules:
  - name: no-force-push-strict
    on: git.push
    layers: [agent]
    when:
      any: [{force: true}, {flag: force-with-lease}]
    reason: Pushed history is never rewritten here, not even with a lease. Add a new commit, or push under a new branch name.
    examples:
      block: [git push --force-with-lease origin fix-cart, git push -f origin fix-cart]
      allow: [git push origin fix-cart]
