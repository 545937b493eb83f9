import pytest

import skillvow

from support import skill

HINT = 'argument-hint: "[file]"\n'


def quirks(repo, body, extra=""):
    repo.write({".claude/skills/a/SKILL.md": skill("a", body + "\n", extra=extra)})
    return [found.message for found in skillvow.check(repo).findings if found.code == "host-quirk"]


@pytest.mark.parametrize(
    ("body", "extra", "advice"),
    [
        ("The plan is $5/month.", HINT, "`US$5`"),
        ("Budget: $0-50 for $ARGUMENTS.", "", "`US$0`"),
        ("It costs $1.", "", "`US$1`"),
        ("Add a $5 pouch.", "", r"`\$5`"),
        ("| Free | $0 | $49 |", "", r"`\$0`"),
        ('```sh\necho "$1"\n```', "", "`${1}`"),
        ('```bash\nf() {\n  local url="$1"\n}\n```', HINT, "`${1}`"),
        ("```sql\nSELECT * FROM t WHERE id = $1\n```", "", "move the code"),
        ("Run `sed 's/(a)/$1/'`.", HINT, "move the code"),
        ("```sh\nawk '\n  /a/ {title=$0}\n' f\n```", "", "move the code"),
        ("<!-- !`date` -->", "", "runs `date`"),
        ("```md\n!`date`\n```", "", "runs `date`"),
        ("```bash\nx !`date`\n```", "", "runs `date`"),
        ("Text\n\n    !`date`", "", "runs `date`"),
        ("````md\n```!\ndate\n```\n````", "", "runs `date`"),
        ("Open with ` ```! ` then close with ` ``` `", "", "runs `"),
        ("Use `a\nb !` echo R2 `c`", "", "runs `echo R2`"),
    ],
)
def test_an_accident_is_one_finding(repo, body, extra, advice):
    (message,) = quirks(repo, body, extra)
    assert advice in message


@pytest.mark.parametrize(
    ("body", "extra"),
    [
        (r"It costs $10.00, $1.50, $1,000, $5k, US$5 or \$5.", ""),
        ("Review #$1 with priority $2.", ""),
        ("Compare $2 with $3, and write $1/notes.md.", HINT),
        ('```sh\nmkdir -p "$1" && cd $1\n```', HINT),
        ('- `$1`: the folder\n\n```sh\nls "$1"\n```', ""),
        ("```sh\nawk '{print $1}' f; echo ${1}\n```", ""),
        ("- Status: !`git status`\n\n| a | !`date` |\n\n> !`date`", ""),
        ("```!\ndate\n```", ""),
        ("```\n!`git status`\n```\n\n```diff\n!`git diff`\n```", ""),
        ("```\nBranch: !`git branch`\n```", "allowed-tools: Bash(git *)\n"),
        ("Use `!` for not, `a !` b `c`, KEY=!`date` and `#REF!`.\n\n~~~!\ndate\n~~~", ""),
        ("Text.", "content: notes\n"),
    ],
)
def test_what_is_meant_or_left_alone_is_no_finding(repo, body, extra):
    assert quirks(repo, body, extra) == []


@pytest.mark.parametrize(
    ("body", "refused"),
    [
        ('!`grep "|" notes.md`', None),
        ("!`grep -c ';' notes.md`", None),
        ('!`cut -d "|" -f1 notes.md | npm test`', "npm test"),
        ("```!\nls # what is here\nnpm test\n```", "npm test"),
        ("```!\nls # it's here; npm test\n```", None),
    ],
)
def test_quotes_and_comments_do_not_move_the_end_of_a_command(repo, body, refused):
    repo.write({".claude/skills/tidy/SKILL.md": skill("tidy", body)})
    messages = [found.message.partition(" as it loads")[0] for found in skillvow.check(repo).findings]
    assert messages == ([f"runs `{refused}`"] if refused else [])
