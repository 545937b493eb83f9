name: skillvow
description: Verifies a repository's agent skills, and annotates what it finds. On a pull request, only what is new.
inputs:
  path:
    description: The repository, or a folder in it.
    default: .
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install skillvow
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/skillvow"
        scripts=bin
        [ -d "$RUNNER_TEMP/skillvow/bin" ] || scripts=Scripts
        "$RUNNER_TEMP/skillvow/$scripts/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Verify
      shell: bash
      env:
        TARGET: ${{ inputs.path }}
      run: |
        # On Windows, `pwd` gives /d/a for D:\a, whose colon would split the PATH.
        venv="$(cd "$RUNNER_TEMP" && pwd)/skillvow"
        PATH="$venv/bin:$venv/Scripts:$PATH"

        base="origin/$GITHUB_BASE_REF"
        has_base() { git -C "$TARGET" merge-base "$base" HEAD > /dev/null 2>&1; }
        fetch_base() {
          git -C "$TARGET" fetch --quiet --no-tags "$@" origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/$base"
        }
        if [ "$GITHUB_EVENT_NAME" != pull_request ]; then
          skillvow verify --format github -- "$TARGET"
        elif has_base || { fetch_base --unshallow || fetch_base; has_base; }; then
          skillvow verify --since "$base" --format github -- "$TARGET"
        else
          echo "::warning::skillvow cannot compare this pull request with its base. Check out with fetch-depth: 0."
          skillvow verify --format github -- "$TARGET"
        fi
