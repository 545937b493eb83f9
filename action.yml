name: skillvow
description: Verifies a repository's agent skills, and annotates what it finds.
inputs:
  path:
    description: The repository, or a folder in it.
    default: .
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        TARGET: ${{ inputs.path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/skillvow"
        PATH="$RUNNER_TEMP/skillvow/bin:$RUNNER_TEMP/skillvow/Scripts:$PATH"
        python -m pip install --quiet "$GITHUB_ACTION_PATH"
        skillvow verify --format github -- "$TARGET"
