#!/bin/sh
# A scripted stand-in for an agent, so that the example runs with no model and no key.
# It fills fixed templates from the input in its prompt, and shows nothing about how a real agent would do.
set -e
prompt=$(cat)
case $SKILLVOW_SKILL in
write-epic)
    title=$(echo "$prompt" | sed -n 's/^# //p' | head -n 1)
    goal=$(echo "$prompt" | sed -n '/^## Goal/,$p' | grep '^[^#]' | head -n 1)
    mkdir -p epics/holds
    cat >epics/holds/EPIC.md <<END
---
epic_id: LOAN-$(echo "$title" | tr a-z A-Z | tr -cd A-Z0-9)
epic_goal: $goal
epic_acceptance_criteria:
  - A member can reserve a book that is on loan
  - The first member in the queue gets an email when the book comes back
target_complexity: medium
estimated_story_count: 3
---
# $title
END
    ;;
split-epic)
    epic=$(echo "$prompt" | sed -n 's/^epic_id: *//p' | head -n 1)
    story() { # number, title, description, three criteria, complexity, dependencies
        printf '\n## %s-%s: %s\n\n### Description\n%s\n\n' "$epic" "$1" "$2" "$3"
        printf '### Acceptance Criteria\n1. %s\n2. %s\n3. %s\n\n' "$4" "$5" "$6"
        printf '### Complexity Estimate\n%s\n\n### Dependencies\n%s\n' "$7" "$8"
    }
    mkdir -p epics/holds
    {
        echo "# Stories for $epic"
        story 1 "Reserve a book" "A member who finds a book on loan joins the queue for it." \
            "A book that is on loan shows a Reserve button" \
            "Pressing the button adds the member to the end of the queue" \
            "A member holds at most 5 reservations" low "(none)"
        story 2 "Hear that the book is back" \
            "The first member in the queue learns that the book is waiting at the desk." \
            "Returning the book sends an email to the first member in the queue" \
            "The email names the branch and the last day for collection" \
            "The desk keeps the book for 7 days" medium "- $epic-1"
        story 3 "Cancel a reservation" "A member who has changed their mind leaves the queue." \
            "Each reservation on the account page shows a Cancel button" \
            "Cancelling moves everyone behind the member up one place" \
            "A cancelled reservation sends no email" high "- $epic-1"
    } >epics/holds/stories.md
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
