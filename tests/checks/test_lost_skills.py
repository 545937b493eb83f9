"""A change that deletes a skill whose name is one plain word."""

import skillvow

from support import skill


def test_a_sentence_that_still_names_it_fails(repo):
    body = "First use the brew skill.\n\nIt takes real brew skill, which is a useful skill."
    repo.write({"skills/brew/SKILL.md": skill("brew"), "skills/serve/SKILL.md": skill("serve", body)})
    repo.write({"skills/pour/SKILL.md": skill("pour", "Use the brew skill.")}).commit()
    repo.git("rm", "-r", "skills/brew", "skills/pour")
    found = [each for each in skillvow.verify(repo, since="HEAD").findings if each.code == "unknown-skill-invoked"]
    assert [(each.path, each.subject) for each in found] == [("skills/serve/SKILL.md", "brew")]
