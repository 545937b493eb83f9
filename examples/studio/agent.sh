#!/bin/sh
# A scripted stand-in for an agent, so that the example runs with no model and no key.
# It gives the same answers every time, and shows nothing about how a real agent would do.
set -e
prompt=$(cat)
answers=.claude/skills/split-epic/evals
case $SKILLVOW_SKILL in
write-epic | split-epic)
    mkdir -p epics/holds
    if [ "$SKILLVOW_SKILL" = write-epic ]; then
        cp $answers/epic.md epics/holds/EPIC.md
    else
        cp $answers/stories.md epics/holds/stories.md
    fi
    ;;
build-story)
    mkdir -p src/tests
    for story in $(echo "$prompt" | sed -n 's/^## \([A-Z0-9-]*\):.*/\1/p'); do
        echo "code for $story" >"src/$story.txt"
        echo "tests for $story" >"src/tests/$story.txt"
    done
    echo "# Build report"
    echo "$prompt" | grep -E '^(## |[0-9]\. )'
    ;;
*)
    echo "Done: $prompt"
    ;;
esac
