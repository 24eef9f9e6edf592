# Checks each change to a network in plain Terraform, and deploys the main branch. docs/comparing-locks.md explains it.
name: network
on:
  pull_request:
  merge_group:
  push: { branches: [main] }
# The runs of main wait for each other, so each is compared with what the last one has deployed.
concurrency: network-${{ github.ref }}
env:
  LOCK: network.lock.json
jobs:
  check:
    runs-on: ubuntu-latest
    permissions: { contents: read, pull-requests: write }
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - run: npm ci
      - name: Check that the lock is up to date
        run: npx cluster-network terraform -f network.yaml --out modules/network --check
      - name: Compare with the lock that is deployed
        env:
          GH_TOKEN: ${{ github.token }}
          PR: ${{ github.event.number }}
        run: |
          if ! git merge-base --is-ancestor origin/deployed HEAD; then
            echo '::error::This commit is behind the branch "deployed": merge main into it. If there is no such branch, push the commit that is deployed to it.'
            exit 1
          fi
          # The old lock is empty only if that commit has none. Any failure of git ends the job.
          found=$(git ls-tree --name-only origin/deployed -- "$LOCK")
          if [ -n "$found" ]; then git show "origin/deployed:$LOCK"; fi > "$RUNNER_TEMP/old.json"
          report="$RUNNER_TEMP/report.md"
          npx cluster-network lock diff - "$LOCK" --markdown < "$RUNNER_TEMP/old.json" > "$report" 2>&1 || status=$?
          printf '\nTo print the old lock: git show origin/deployed:%s\n' "$LOCK" >> "$report"
          tee -a "$GITHUB_STEP_SUMMARY" < "$report"
          if [ -n "$PR" ]; then
            gh pr comment "$PR" --body-file "$report" --edit-last --create-if-none || echo '::warning::No comment was posted. See the summary of this job.'
          fi
          exit "${status:-0}"
  deploy:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - name: Refuse to deploy an older commit, as when an old job is run again
        run: git merge-base --is-ancestor origin/deployed HEAD
      - uses: hashicorp/setup-terraform@v3
        with: { terraform_wrapper: false }
      # Add the step that gives the deploy its credentials here.
      - name: Deploy
        run: |
          terraform init -input=false
          terraform apply -input=false -auto-approve
      - name: Record what is deployed
        run: git push origin HEAD:refs/heads/deployed
