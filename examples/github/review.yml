# Reviews each pull request, and posts the review as a comment. Copy this to .github/workflows, and set
# the secret ANTHROPIC_API_KEY and the variable GYRE_ARCHIVE_URL, the address of your copy of gyre-VERSION.tar.gz.
name: Review

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    if: github.event.pull_request.head.repo.full_name == github.repository # a fork gets no secrets
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the merge commit and its parents
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Install Gyre
        env:
          URL: ${{ vars.GYRE_ARCHIVE_URL }}
        run: |
          mkdir "$RUNNER_TEMP/gyre"
          curl --fail --silent --show-error --location "$URL" | tar -xz --strip-components 1 -C "$RUNNER_TEMP/gyre"

      # The agent only reads the checkout, takes no settings or instructions from it, and never sees GitHub's token.
      - name: Review
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          git diff HEAD^1 HEAD | "$RUNNER_TEMP/gyre/gyre" -p 'Find the bugs that this change brings in. Be brief.' \
            --tools Read,Grep,Glob --setting-sources '' --no-instructions --strict-mcp-config \
            --max-budget-usd 1 --no-session-persistence >"$RUNNER_TEMP/review.md"
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/review.md"
