name: Real data and the newest dependencies

# Finds a dead download or a breaking release before a class does, so nothing is pinned or cached.
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - id: install
        name: Install the newest versions
        run: |
          pip install --no-deps torch --index-url https://download.pytorch.org/whl/cpu
          pip install --editable '.[book,test,transformers]'
          pip list
      - name: Download the data
        run: |
          sentlab fetch
          sentlab fetch word2vec-sample
      - name: Run every chapter and its solutions on real data
        run: python -m tools.notebooks try --profile full
      - name: Run every cell again, offline
        run: python -m tools.notebooks repeat
      - name: Run the tests, with those that need real data
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: python -m pytest -m 'not install and not site'
