"""Whether some process can still reach a folder after the folder was moved. Only Linux tells, through /proc."""

import os

_KERNEL_THREAD = 0x00200000
_MAX_PASSES = 20


def process_ids() -> set[str]:
    """Empty where the system does not tell."""
    if not os.path.isdir("/proc/self/fd"):
        return set()
    return {name for name in os.listdir("/proc") if name.isdigit()}


def may_be_in_use(folder: str, older: set[str]) -> bool:
    """`older` has the processes from before the run. Any other that cannot be inspected counts as a user."""
    seen: set[str] = set()
    for _ in range(_MAX_PASSES):  # a process may start another and end while the list is read
        unseen = process_ids() - seen
        if not unseen:
            return False
        if any(_may_use(process, folder, is_new=process not in older) for process in unseen):
            return True
        seen |= unseen
    return True


def _may_use(process: str, folder: str, *, is_new: bool) -> bool:
    try:
        links = ["cwd", "root", *(f"fd/{number}" for number in os.listdir(f"/proc/{process}/fd"))]
        if any(f"{_target(process, link)}/".startswith(f"{folder}/") for link in links):
            return True
        name = os.fsencode(os.path.basename(folder))  # these two lists write the path before it in their own ways
        return is_new and any(name in _read(process, listing) for listing in ("maps", "mountinfo"))
    except OSError:
        return is_new and _is_running_program(process)


def _target(process: str, link: str) -> str:
    try:
        return os.readlink(f"/proc/{process}/{link}")
    except FileNotFoundError:
        return ""


def _read(process: str, name: str) -> bytes:
    with open(f"/proc/{process}/{name}", "rb") as stream:
        return stream.read()


def _is_running_program(process: str) -> bool:
    try:
        fields = _read(process, "stat").rpartition(b")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return False
    if int(fields[6]) & _KERNEL_THREAD:
        return False
    return int(fields[20]) > 0  # its memory, which a process that is ending has given up
