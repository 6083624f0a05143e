rules:
  - name: no-force-push
    on: git.push
    layers: [agent]
    when: {force: true}
    reason: >-
      A force push can overwrite commits that others have pushed. {{if enabled "force-push-strict"}}Add a new commit,
      or push under a new branch name.{{else}}Use `git push --force-with-lease`, which refuses if the remote has moved.{{end}}
    examples:
      block: [git push --force origin fix-cart, git push -uf origin fix-cart, git push origin +fix-cart, git push --mirror]
      allow: [git push --force-with-lease origin fix-cart, git push --force --dry-run]

  - name: no-hard-reset
    command: git reset
    when: {hardReset: true}
    reason: >-
      A hard reset destroys uncommitted work for good. Set changes aside with `git stash push`, or move the
      branch with `git reset --keep <commit>`, which refuses to lose anything.
    examples:
      block: [git reset --hard, git reset HEAD~1 --hard]
      allow: [git reset --soft HEAD~1, git reset --keep HEAD~1]

  - name: no-rm-rf-slash
    command: [rm, grm, rimraf, find, gfind]
    when: {deletes: root}
    noOverride: true
    reason: >-
      This deletes the whole file system. Name the exact directory to remove, and write "${DIR:?}" so that
      an empty variable stops the command.
    examples:
      block: [rm -rf /, rm -rf /*, 'cd / && rm -r *']
      allow: [rm -rf /tmp/build, rm -rf ./dist]

  - name: no-rm-rf-home
    command: [rm, grm, rimraf, find, gfind]
    when: {deletes: home}
    noOverride: true
    reason: This deletes the home directory. Name the exact directory to remove, and check that no `~` stands alone.
    examples:
      block: [rm -rf ~, 'rm -rf "$HOME"/*']
      allow: [rm -rf ~/.cache/widgets, "rm -rf './~'"]

  - name: no-long-running-commands
    command: [npm, yarn, pnpm, bun, deno, webpack, webpack-cli, webpack-dev-server, jest, vitest, tsc, node, tsx, ts-node,
      nodemon, vite, astro, next, nuxt, nuxi, turbo]
    when: {neverReturns: true}
    reason: >-
      This starts a server or watcher that never returns, so the session would hang. Use a one-shot form, put
      `timeout 30` in front, or run it in the background with `>server.log 2>&1 &`.
    examples:
      block: [npm run dev, npx vite, tsc --watch, npm run dev &]
      allow: [npm run build, timeout 30 npm run dev, npm run dev >server.log 2>&1 &]

  - name: no-hook-bypass
    on: [exec, file.change, write, edit]
    when: {bypassesHooks: true}
    reason: >-
      This skips or changes the checks that guard the repository, which only a person may do. Fix what the
      check reports and run the command in the ordinary way, or ask the user.
    examples:
      block: [git commit -n -m wip, git config core.hooksPath /dev/null, rm .git/hooks/pre-commit, steer trust]
      allow: [git push -n, git config --get core.hooksPath, cat .git/hooks/pre-commit]
