#!/bin/sh
# tests-skill: build-story
grep -q 'a test for each acceptance criterion' .claude/skills/build-story/SKILL.md
