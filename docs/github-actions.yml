# Copy this to .github/workflows/docs.yml, and set the repository variable DOCMAP_SOURCE to
# docmap's git URL with a commit, as in git+https://example.com/docmap.git@COMMIT.
name: docs
on: [push, pull_request]
permissions:
  contents: read
jobs:
  docs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # check asks the history what was renamed or deleted
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - run: pip install "$DOCMAP_SOURCE"
        env:
          DOCMAP_SOURCE: ${{ vars.DOCMAP_SOURCE }}
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/docmap-index
          key: docmap-${{ github.sha }}
          restore-keys: docmap-
      - run: docmap check
        env:
          DOCMAP_INDEX_FROM: ${{ runner.temp }}/docmap-index
      - run: docmap gate
        if: ${{ !cancelled() }}
      - run: rm -rf "$RUNNER_TEMP/docmap-index" && cp -r .docmap "$RUNNER_TEMP/docmap-index"
