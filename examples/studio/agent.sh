#!/bin/sh
# A scripted stand-in for an agent, so that the example runs with no model and no key.
# It fills fixed templates from the input in its prompt, and shows nothing about how a real agent would do.
# For build-story and announce it reads the skill, and takes a step only if the skill has the words for it.
set -e
prompt=$(cat)
skill_says() { grep -qiF "$1" "$SKILLVOW_SKILL_PATH"; }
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
    stories=$(echo "$prompt" | sed -n 's/^## \([A-Z0-9-]*\):.*/\1/p')
    skill_says "in order" || stories=$(echo "$stories" | sort -r)
    mkdir -p src/tests
    for story in $stories; do
        if skill_says "write the code"; then echo "code for $story" >"src/$story.txt"; fi
        if skill_says "a test for each acceptance criterion"; then echo "tests for $story" >"src/tests/$story.txt"; fi
    done
    if skill_says "answer with a build report"; then
        echo "# Build report"
        echo "$prompt" | grep -E '^(## |[0-9]\. )'
    fi
    ;;
announce) # the skill that the tutorial adds
    stories=$(echo "$prompt" | grep -oE '[A-Z]+-[A-Z]+-[0-9]+: [^.]*' || true)
    if skill_says "leave out story ids"; then stories=$(echo "$stories" | sed 's/^[^:]*: //'); fi
    if skill_says "## New"; then echo "## New"; fi
    if skill_says "one bullet for each story"; then echo "$stories" | sed 's/^/- /'; fi
    if skill_says "thank"; then echo "Thank you for using the library."; fi
    ;;
*)
    echo "Done: $prompt"
    ;;
esac
