name: hardwon review
description: Annotate a pull request where it undoes a fix, repeats a known mistake or breaks a lesson's guard.
branding:
  icon: book-open
  color: gray-dark

inputs:
  base:
    description: The commit or branch that the change started from. By default, the pull request's base, or what a push replaced.
    default: ""
  fail-on:
    description: The kinds of finding that fail the job besides guard, with commas. They are undone, repeated, drift and related.
    default: ""
  sarif-file:
    description: Where to write the findings as SARIF, for code scanning.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install hardwon
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/hardwon"
        PATH="$RUNNER_TEMP/hardwon/bin:$RUNNER_TEMP/hardwon/Scripts:$PATH"
        python -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Review the change
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        PATH="$RUNNER_TEMP/hardwon/bin:$RUNNER_TEMP/hardwon/Scripts:$PATH"
        # A pull request is checked out merged into the tip of its base branch, which may be later than the event says.
        if [[ -z "$BASE" && "$GITHUB_REF" == refs/pull/*/merge && "$(git rev-parse HEAD)" == "$GITHUB_SHA" ]]; then
          BASE="$(git cat-file commit HEAD | sed -n '2s/^parent //p')"
        fi
        BASE="${BASE:-$EVENT_BASE}"
        # The first push of a branch has a base of zeros.
        if [[ "$BASE" =~ ^0*$ ]]; then
          echo "::notice::hardwon has no base to compare with. Give one with the input 'base'."
          exit 0
        fi
        if ! git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" > /dev/null; then
          depth=()
          if [[ "$(git rev-parse --is-shallow-repository)" == true ]]; then depth=(--depth=1); fi
          git fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} --end-of-options origin "$BASE"
          BASE="$(git rev-parse FETCH_HEAD)"
        fi
        review() { hardwon review --fail-on "$FAIL_ON" --format "$1" -- "$BASE...HEAD"; }
        # Exit 1 means findings, and is left to the last run.
        review markdown >> "$GITHUB_STEP_SUMMARY" || [[ $? == 1 ]]
        if [[ -n "$SARIF_FILE" ]]; then review sarif > "$SARIF_FILE" || [[ $? == 1 ]]; fi
        review github
