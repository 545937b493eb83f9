"""`list`."""

import os

from skillvow.api.opening import PathLike
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog
from skillvow.visibility.listing import list_hosts
from skillvow.visibility.model import ListResult
from skillvow.visibility.setups import HOST_RULES


def list_skills(path: PathLike = ".", *, host: str | None = None, user: bool = False) -> ListResult:
    """What each host loads and shows its model, and why not. `user` adds personal skills and installed plugins."""
    if host is not None and host not in HOST_RULES:
        raise SkillvowError(f"there is no host '{host}'; the hosts are {', '.join(HOST_RULES)}")
    catalog = Catalog(Snapshot.open(os.fspath(path)))
    return list_hosts(catalog, [host] if host else None, home=os.path.expanduser("~") if user else None)
