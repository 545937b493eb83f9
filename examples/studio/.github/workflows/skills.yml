name: skills
on: [push, pull_request]
jobs:
  skills:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx install "${{ vars.SKILLVOW_SOURCE }}"
      - run: skillvow verify --format github
