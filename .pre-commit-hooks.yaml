# Deleting a file can break a reference to it, so both hooks always look at the whole repository.
- id: skillvow-verify
  name: skillvow verify
  entry: skillvow verify
  language: python
  pass_filenames: false
  always_run: true
- id: skillvow-check
  name: skillvow check
  entry: skillvow check
  language: python
  pass_filenames: false
  always_run: true
