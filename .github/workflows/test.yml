name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make lint wheel-check

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Keep the embedding model between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: model-${{ hashFiles('src/hardwon/search/index/embedding.py') }}
      - name: Install
        run: |
          python -m venv .venv
          bin=$(python -c "import os; print(os.path.abspath('.venv/' + ('Scripts' if os.name == 'nt' else 'bin')))")
          echo "$bin" >> "$GITHUB_PATH"
          "$bin/python" -m pip install --constraint constraints.txt --editable '.[dev]'
      - if: runner.os != 'Windows'
        run: pytest -q -n auto
        env:
          REQUIRE_BROWSER: ${{ runner.os == 'Linux' && '1' || '' }}
      - name: Run the tests that need no POSIX terminal, signal or shell
        if: runner.os == 'Windows'
        run: >-
          pytest -q -n auto tests/analysis tests/documents tests/search/test_recall.py tests/search/test_index.py
          tests/capture/test_new_lesson.py tests/trust/test_locale.py tests/agents/test_core_set_up.py
          tests/agents/test_doctor.py tests/agents/test_hook_lessons.py tests/agents/test_mcp_server.py

  # Where a compiled dependency has no wheel, hardwon must still install and find a lesson.
  alpine:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: |
          docker run --rm --volume "$PWD:/source:ro" python:3.12-alpine sh -ec '
            apk add --quiet git
            pip install --quiet /source
            cp -R /source/examples/shop /shop
            cd /shop
            git init --quiet
            hardwon capture --title "The queue stalls at midnight" --problem-type convention --module queue \
              --severity low --problem "The queue stalls." --solution "Rotate its log in place."
            hardwon recall "queue stalls at midnight"
            hardwon doctor'
