"""Paths through one person's home folder, which nobody else has."""

import re

IN_A_HOME = r"/(?:home|Users)/(?<![\w.}]/home/)(?<![\w.}]/Users/)(?P<user>[\w.-]+)/(?P<rest>[\w./-]*[\w/])"
_DRIVE = r"^(?:[A-Za-z]:|(?:/mnt)?/[a-z](?=/Users/))"
_ANY_USER = r"(?i)user|^(?:you|me|public|name|dev|runner|claude|agent|ubuntu|node|vscode|sandbox|linuxbrew|shared|alice|bob|jane|john|foo|x+|\.+)$|your"


def is_a_person(user: str) -> bool:
    """Unlike a placeholder, or the account that every container or machine of some kind has."""
    return not re.search(_ANY_USER, user)


def owner_of_home(path: str) -> str | None:
    r"""The person in whose home folder the path starts.

    >>> owner_of_home("/home/mira/post.py"), owner_of_home(r"C:\Users\mira\post.py"), owner_of_home("/opt/post.py")
    ('mira', 'mira', None)
    """
    match = re.match(IN_A_HOME, re.sub(_DRIVE, "", path).replace("\\", "/"))
    return match["user"] if match and is_a_person(match["user"]) else None
