#!/bin/sh
# tests-skill: write-epic split-epic
set -e
grep -q /split-epic .claude/skills/write-epic/SKILL.md
grep -q /build-story .claude/skills/split-epic/SKILL.md
