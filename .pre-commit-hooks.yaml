- id: hardwon-check
  name: Check lessons
  description: Fails on frontmatter that loses or garbles data. Give `--fix` or `--strict` in `args`.
  entry: hardwon check
  language: python
  files: (?i)(^|/)solutions/.*\.md$
  require_serial: true

- id: hardwon-guard
  name: Run the lessons' guards
  description: Fails on code that breaks a lesson's guard.
  entry: hardwon guard
  language: python
  # A deleted regression test is never among the file names, and a new guard concerns files that did not change.
  pass_filenames: false
  always_run: true

- id: hardwon-review
  name: Review the change against the lessons
  description: Shows where a change undoes a fix or repeats a known mistake. Only a guard fails it, unless `args` has `--fail-on`.
  entry: hardwon review --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
