"""Sentences that forbid a write: "Never modify ADR files", "The input file is read-only"."""

import re

from skillvow.contracts.boundary import names
from skillvow.contracts.model import Contract
from skillvow.contracts.prose.file_model import FileRule, InputReadOnly, NeverWrites, WithinBoundary
from skillvow.contracts.prose.file_nouns import bare_noun, called, ending_with, path_glob, stems
from skillvow.contracts.prose.file_sentence import MaskedSentence, match
from skillvow.core import globs

NEVER = (
    r"(?:(?:th(?:is|e) skill|it|the agent|you) )?"
    r"(?:never|(?:do|does|must|shall|should|may|will) (?:not|never)(?: ever)?|cannot)"
)
_VERB = (
    r"(?:(?:writes?|makes? (?:any )?(?:changes|edits))(?: to| into)?|modif(?:y|ies)|edits?|changes?|alters?"
    r"|touch(?:es)?|updates?|rewrites?|overwrites?|mutates?|creates?|deletes?|removes?)"
)
_DONE = r"(?:written(?: to)?|modified|edited|changed|altered|touched|updated|rewritten|overwritten|mutated)"
_ADDED_OR_GONE = r"(?:created|added|deleted|removed|moved|renamed)"
_OR = r"(?:,? n?or |, )"
_ALL_DONE = rf"(?:{_ADDED_OR_GONE}{_OR})*{_DONE}(?:{_OR}(?:{_DONE}|{_ADDED_OR_GONE}))*"
# "Never delete X" and "never create X" leave an edit of X open, so alone they do not forbid every write.
_ONE_KIND_OF_WRITE = r"(?:(?:creates?|deletes?|removes?|overwrites?)(?:,? or |, )?)+"
_NEVER_DONE = rf"(?:(?:is|are) (?:never|not)|(?:(?:must|shall|should|may|will) (?:not|never)|cannot) be) {_ALL_DONE}"
_READ_ONLY = r"(?:read[- ]only|immutable|unchanged|untouched|unmodified|off[- ]limits)"
_STAYS = rf"(?:(?:must|shall|should) )?(?:is|are|be|stays?|remains?)(?: left| treated as| strictly)? {_READ_ONLY}"
_CODE = r"(?:source|test|source/test|production|application)(?: code)?|code|(?:code|test) root"
_DOCUMENT_SUFFIXES = (".md", ".txt", ".yaml", ".yml")


def compile_write_ban(contract: Contract, sentence: MaskedSentence) -> FileRule | None:
    text = sentence.text
    if _says_it_writes_nothing(text):
        return _within_boundary(contract) if _writes_nothing(contract) else FileRule(NeverWrites(("**",)))
    if match(rf"{NEVER} (?:starts?|begins?) (?:the )?implementation", text):
        return _within_boundary(contract) if _writes_no_code(contract) else None
    if found := match(rf"{NEVER} (?P<verbs>{_VERB}(?:(?:,? or |, ){_VERB})*) (?P<files>.+)", text):
        rule = _ban(contract, sentence, found["files"])
        if rule and match(_ONE_KIND_OF_WRITE, found["verbs"]) and not _bans_every_write(rule, found["verbs"]):
            return None
        return rule
    for pattern in (
        rf"(.+?) (?:{_STAYS}|{_NEVER_DONE})(?:(?:,? and| —|,|;) (?:it )?(?:{_NEVER_DONE}|(?:never|not) {_ALL_DONE}))?",
        rf"(?:treats?|leaves?|keeps?) (.+?) (?:as )?{_READ_ONLY}",
        rf"no (files? .+?) (?:is|are|may be|can be)(?: ever)? {_ALL_DONE}",
        r"no (?:writes|changes|edits|modifications?) (?:to|of) (.+)",
    ):
        if found := match(pattern, text):
            return _ban(contract, sentence, found[1])
    if found := match(rf"(?:nothing|no file) (.+?) (?:is|may be|can be)(?: ever)? {_ALL_DONE}", text):
        return _ban(contract, sentence, found[1])
    return None


def _bans_every_write(rule: FileRule, verbs: str) -> bool:
    """The input exists already, so any write to it overwrites it."""
    return bool(rule.covered_by) or (isinstance(rule.check, InputReadOnly) and "overwrite" in verbs.lower())


def _says_it_writes_nothing(text: str) -> bool:
    return bool(
        match(
            rf"{NEVER} (?:uses? (?:the )?Write or Edit tools|(?:writes?|modif(?:y|ies)|touch(?:es)?) (?:to )?"
            r"(?:any files?|files|anything|disk)|(?:drafts?|writes?|puts?) \w+ (?:directly )?(?:in)?to files)"
            r"|th(?:is|e) skill is (?:strictly )?read-only|(?:th(?:is|e) skill |it )?writes (?:no files|nothing)"
            r"|no files? (?:is|are) (?:ever )?(?:written|modified)",
            text,
        )
    )


def _ban(contract: Contract, sentence: MaskedSentence, text: str) -> FileRule | None:
    if _is_the_input(contract, bare_noun(text), text):
        needed = [row.glob for row in contract.input.files if row.glob not in contract.writes]
        meant = called(bare_noun(text).rpartition(" ")[2], needed)
        return FileRule(InputReadOnly(tuple(meant or needed)))
    banned: list[str] = []
    for phrase in re.split(r",? (?:or|and|nor) |, ", text):
        found = _globs(contract, sentence, phrase)
        if found is None:
            return None
        banned += found
    if not banned:
        return _within_boundary(contract)
    check = NeverWrites(tuple(dict.fromkeys(banned)))
    if all(_is_refused(contract, glob) for glob in banned):
        return FileRule(check, "the boundary")
    return FileRule(check)


def _is_the_input(contract: Contract, noun: str, text: str) -> bool:
    """ "The input epic file" is the input, and "the input epic's goal" is a part of it."""
    if match(r"inputs?", noun):
        return True
    found = match(r"(?:input|original) ([a-z]+)", noun)
    if not found:
        return False
    if noun.lower().startswith("input") and match(r".* (?:file|document)s?", text):
        return True
    return bool(called(found[1], [row.glob for row in contract.input.files]))


def _globs(contract: Contract, sentence: MaskedSentence, phrase: str) -> list[str] | None:
    """The files that a phrase names. Empty for a kind of file, such as "source code", that the boundary rules out."""
    place = match(
        r"(?:(?:any |all |the )?(?:files?|anything|everything) )?"
        r"(?:in|under|inside|within|below|beneath|matching|(?:that|which) match(?:es)?) (.+)",
        phrase,
    )
    noun = bare_noun(place[1] if place else phrase)
    inputs = [row.glob for row in contract.input.files]
    known = list(dict.fromkeys([*inputs, *contract.reads, *contract.forbidden]))
    if glob := path_glob(sentence, noun):
        if "/" in glob:
            return None if glob.startswith("*/") else [glob]
        return ending_with(glob, [*known, *contract.writes]) or [f"**/{glob}"]
    if place:
        return None
    if found := called(noun, known):
        # A file that it is meant to write is not banned whole: "never edit the story" may mean another story.
        return None if any(glob in contract.writes for glob in found) else found
    if match(_CODE, noun) and not match("code", phrase) and _writes_no_code(contract):
        return []
    if match(r".* files", phrase) and _is_left_to_a_neighbour(contract, noun):
        return []
    return None


def _is_left_to_a_neighbour(contract: Contract, noun: str) -> bool:
    """ "Story files" are ruled out if `create-stories` comes next, and this skill writes only files of other names."""
    wanted = stems(noun)
    is_theirs = any(stems(skill)[-1:] == wanted for skill in contract.output.neighbours)
    is_closed = bool(contract.writes) and all(re.search(r"(?:^|/)[\w.-]+\.\w+$", glob) for glob in contract.writes)
    return is_theirs and is_closed and not any(wanted[0] in stems(glob) for glob in contract.writes)


def _within_boundary(contract: Contract) -> FileRule:
    return FileRule(WithinBoundary(tuple(contract.writes)), "the boundary")


def _writes_nothing(contract: Contract) -> bool:
    return not contract.writes and contract.boundary.objection("any-file") is not None


def _writes_no_code(contract: Contract) -> bool:
    if not contract.writes:
        return _writes_nothing(contract)
    return all(_is_document(glob) for glob in contract.writes)


def _is_document(glob: str) -> bool:
    return glob.endswith(_DOCUMENT_SUFFIXES) and not match(r"(?:\*|src/|lib/|tests?/).*", glob)


def _is_refused(contract: Contract, glob: str) -> bool:
    """Whether the boundary refuses every file of the glob."""
    if any(_may_overlap(glob, written) for written in contract.writes):
        return False
    is_listed = any(glob == known or names(known, glob) for known in [*contract.reads, *contract.forbidden])
    return bool(contract.writes) or is_listed or _writes_nothing(contract)


def _may_overlap(first: str, second: str) -> bool:
    shorter, longer = sorted((globs.stem(first), globs.stem(second)), key=len)
    return not shorter or f"{longer}/".startswith(f"{shorter}/")
