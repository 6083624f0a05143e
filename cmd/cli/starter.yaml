# steer's policy for this repository. The shipped rules apply without it; `steer rules` lists them.
# After an edit, run `steer test`, then `steer trust`.
version: 1

# protectedBranches: [main, release/*]
# plugins: [github]
# packs: [keep-work, conventional-commits]
# disabledRules: [no-long-running-commands]

# rules:
#   - name: deploy-from-clean-tree
#     pattern: ^make deploy\b
#     when: {isClean: false}
#     reason: Commit first, then deploy.
#   - name: no-publish
#     command: npm publish
#     reason: CI publishes releases. Push a tag instead.
#     examples:
#       block: [npm publish --access public]
#       allow: [npm pack]
