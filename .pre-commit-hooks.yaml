# Both always run, since a deleted doc matches no file filter and yet changes the map.
- id: docmap-check
  name: docmap check
  description: Fail on a stale shell, a blown budget, a dead link or an unreadable doc.
  entry: docmap check
  language: python
  pass_filenames: false
  always_run: true

- id: docmap-build
  name: docmap build
  description: Refresh the shell in AGENTS.md.
  entry: docmap build
  language: python
  pass_filenames: false
  always_run: true
