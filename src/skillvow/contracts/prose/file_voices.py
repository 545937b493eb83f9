"""Other ways to say what the file grammar reads: "There is a `Size:` field" means "Always include a `Size:` field".

A rewording keeps every word that it does not understand, so the grammar still refuses a sentence with a condition.
"""

from collections.abc import Iterator

from skillvow.contracts.prose.file_phrases import HAS, MODAL
from skillvow.contracts.prose.file_sentence import SPAN, MaskedSentence, match
from skillvow.contracts.prose.file_writes import NEVER

_MAX_STEPS = 3
_BE = rf"{MODAL}(?:is|are|be)(?: always)?"
_NOT = r"(?:never|(?:do|does|must|shall|should|may|will) (?:not|never)|cannot)"
_SKILL = r"(?:th(?:is|e) skill|the agent)"
_FIELD = rf"(?:the |its |an? )?(?:{SPAN}(?: field| line)?|\w+ (?:field|line))"
_ALLOWED = r"(?:the )?(?:only )?(?:allowed|valid|permitted|accepted|legal|possible)"
_FORBIDDEN = r"(?:is|are) (?:strictly )?(?:forbidden|prohibited|not allowed|not permitted|never allowed)"
_OTHER_THAN = r"(?:anything|any value|a value) (?:other than|but|except|besides)"
_EMIT = r"(?:writes?|produces?|creates?|emits?|ships?|saves?|publish(?:es)?|delivers?|outputs?)"
_AMOUNT = r"(?:at least|at most|exactly|no more than|one or more|two or more) .+?"
_COLUMNS = r"(?:columns|column headers|column headings|headers)"
_UNDER = r"(?:to|in|into|under|inside)"

_FRAMES = (
    (r"(?:always )?(?:remember|be sure|make sure|take care|do not forget|never forget) to (.+)", r"always \1"),
    (r"(?:always )?(?:make sure|ensure)(?: that)? (.+)", r"\1"),
    (rf"(?:we|you|{_SKILL}) ((?:always|never|must|do not) .+)", r"\1"),
    (rf"{_SKILL} is (?:not allowed to|not permitted to|forbidden to) (.+)", r"never \1"),
    (rf"(.+) (?:by|for|to) {_SKILL}", r"\1"),
    (rf"under no circumstances,? (?:(?:may|should|must|does) (?:{_SKILL}|you) )?(.+)", r"never \1"),
    (r"(.+) (?:is|are) (?:not|never) to be (.+)", r"\1 must not be \2"),
)
_PRESENCE = (
    (rf"no ({SPAN} \w+) (?:is|may be)(?: ever| left)? (?:empty|blank)", r"the \1 is not empty"),
    (rf"no (.+?) {HAS} an empty (.+)", r"in every \1, the \2 is not empty"),
    (rf"no (.+?) {HAS} more than (.+)", r"every \1 has at most \2"),
    (rf"(.+?) {_NOT} (?:{HAS} more than|exceeds?) (.+)", r"\1 has at most \2"),
    (r"(.+?) (?:never (?:ships?|comes?|goes out)|(?:is|are) never (?:shipped|left)) without (.+)", r"\1 has \2"),
    (rf"{NEVER} leaves? (.+?) without (?:any )?(row|item|bullet|entry)s?", r"\1 has at least one \2"),
    (rf"{NEVER} leaves? (.+?) without (?:any )?entries", r"\1 has at least one entry"),
    (rf"{NEVER} leaves? (.+?) without (an? .+|{_AMOUNT})", r"\1 has \2"),
    (rf"{NEVER} leaves? ({_FIELD}|(?:the )?{SPAN} section) out(?: of (.+))", r"\2 has \1"),
    (rf"((?:{_AMOUNT}|(?:≥|>=) ?\d+ \w+) (?:under|in) (?:the )?{SPAN}(?: section| table)?)", r"include \1"),
    (rf"((?:the )?{SPAN}(?: section| table)?)(?::| —) ({_AMOUNT}|(?:≥|>=|≤|<=).+)", r"\1 has \2"),
    (r"(.+) must both (.+)", r"\1 must \2"),
    (rf"there {_BE} (.+)", r"always include \1"),
    (rf"(?:always |must )?(?:lists?|records?|puts?|provides?|names?) ({_AMOUNT}|{_FIELD} in .+)", r"include \1"),
    (rf"(?:under|in) ({SPAN}(?: section)?), (?:list|include|there {_BE}) (.+)", r"\1 has \2"),
    (rf"({_AMOUNT}) (?:{_BE} (?:listed|present|recorded|required)|{MODAL}appears?) (?:in|under) (.+)", r"\2 has \1"),
    (r"(?:always )?give ((?:every|each|the) .+?) (an? .+)", r"\1 has \2"),
    (rf"no (.+?) (?:(?:may|can|should|must|ever) )?{HAS} (.+)", r"every \1 never has \2"),
    (r"no (.+?) (?:may|can|should|must) (?:omit|lack|be missing|be written without) (.+)", r"every \1 has \2"),
    (r"(an? .+?) (?:without|lacking|missing|that lacks) (.+) is (?:invalid|rejected|not valid)", r"\1 has \2"),
    (r"(.+?) (?:is|are) never (?:written without|missing) (.+)", r"\1 has \2"),
    (rf"{NEVER} {_EMIT} (.+?) (?:without|that lacks|that is missing|lacking) (.+)", r"\1 has \2"),
    (rf"{NEVER} {_EMIT} (.+?) with an empty (.+)", r"never leave the \2 empty in \1"),
    (rf"{NEVER} leaves? (.+?) (?:empty|blank) in (.+)", r"in \2, \1 is not empty"),
    (r"(?:required|mandatory) (sections|fields|headings) (?:in|of|for) (.+?)(?::| are) (.+)", r"\2 has the \1 \3"),
    (r"(?:required|mandatory) (sections|fields|headings): (.+)", r"include the \1 \2"),
    (rf"the (?:header|front ?matter) of (.+?) ({MODAL}{HAS} .+)", r"\1 \2"),
    (rf"(.+?)(?:'s)? (?:header|front ?matter) ({MODAL}{HAS} .+)", r"\1 \2"),
)
_VALUES = (
    (rf"({_FIELD}) ?∈ ?(\{{.+\}})", r"\1 is one of \2"),
    (rf"({_FIELD}) ==? (.+)", r"\1 is \2"),
    (rf"({_FIELD})(?::| —) ((?:one of|either|always)\b.+)", r"\1 is \2"),
    (rf"({_FIELD} {_BE} .+?)(?:[,;]| —|,? and) (?:nothing else|no other values? (?:is|are) allowed)", r"\1"),
    (rf"(.+?) {_BE} (?:chosen|drawn|picked|selected) from:? (.+)", r"\1 is one of \2"),
    (rf"{_ALLOWED} values (?:for|of) (.+?)(?::| are:?) (.+)", r"\1 is one of \2"),
    (rf"{_ALLOWED} ({SPAN}) values(?::| are:?) (.+)", r"\1 is one of \2"),
    (rf"only (.+) (?:(?:may|can) appear|(?:is|are) (?:allowed|valid|permitted)) (?:in|for|as) ({_FIELD})", r"\2 is \1"),
    (r"(.+?) (?:(?:accepts|allows|takes|permits) only|only (?:accepts|allows|takes)) (.+)", r"\1 is limited to \2"),
    (rf"(.+?) (?:is never|{_NOT} (?:be|hold|say|read)) {_OTHER_THAN} (.+)", r"\1 is \2"),
    (rf"{NEVER} sets? (.+?) to {_OTHER_THAN} (.+)", r"\1 is \2"),
    (r"(?:always |must )?sets? (.+?) to (.+)", r"\1 is \2"),
)
_TABLES = (
    (r"(.+ table) with (.+) as (?:its )?columns", r"\1 with the columns \2"),
    (r"(.+ (?:is|be)) (?:laid out|formatted|written|presented) as (a table\b.*)", r"\1 \2"),
    (rf"((?:each|every) row (?:of|in) .+ {HAS} an? {SPAN})(?: value)?", r"\1 cell"),
    (rf"the table (?:under|in) ((?:the )?{SPAN}(?: section)?|.+?) {MODAL}{HAS} (.+)", r"\1 has a table with \2"),
    (rf"the (\S+) table {MODAL}{HAS} (.+)", r"the \1 has a table with \2"),
    (rf"(?:the )?(?:required )?{_COLUMNS} (?:of|in|for) (.+?)(?: {_BE}:?|:| —) (.+)", r"\1 has the columns \2"),
    (rf"((?:the )?{SPAN}(?: table)?) {_COLUMNS}(?: {_BE}:?|:| —) (.+)", r"\1 has the columns \2"),
    (rf"in (.+? table),? (?:each|every) row ({MODAL}{HAS} .+)", r"each row of \1 \2"),
    (rf"(?:each|every) ({SPAN})(?: table)? row ({MODAL}{HAS} .+)", r"each row of the \1 table \2"),
    (rf"all (?:the )?rows (?:of|in) (.+? {MODAL}{HAS} .+)", r"each row of \1"),
    (rf"(.+ table)'s {_COLUMNS} {_BE}:? (.+)", r"\1 has the columns \2"),
    (rf"(.+ table {MODAL}{HAS})(?: the)? (?:column )?(?:headers|headings):? (.+)", r"\1 the columns \2"),
    (rf"(.+? {HAS}) an? ((?:data )?row|bullet|bullet point|list item|checkbox)", r"\1 at least one \2"),
    (rf"(.+? {HAS}) ({_AMOUNT}) table (rows?)", r"\1 a table with \2 \3"),
)
_PATHS = (
    (rf"whatever ({_FIELD}) (?:points (?:to|at)|names|refers to) (.+)", r"the file in \1 \2"),
    (r"(.+ a file) (?:present|that is present) ((?:in|on) .+)", r"\1 that exists \2"),
    (rf"the (?:file|path) (?:that |which )?({_FIELD}) (?:points (?:to|at)|names|refers to) (.+)", r"the file in \1 \2"),
    (rf"the ({SPAN}) (?:path|file) (.+)", r"the path in \1 \2"),
    (rf"{NEVER} points? ({_FIELD}) (?:at|to) a (?:missing file|file that does not exist)", r"the file in \1 exists"),
    (rf"({_FIELD}) {_NOT} points? (?:at|to) a (?:missing file|file that does not exist)", r"the file in \1 exists"),
)
_BANS = (
    (
        rf"(?:no (?:changes|edits) (?:are|may be) made|(?:{_SKILL} )?makes? no (?:changes|edits)) to (.+)",
        r"never edit \1",
    ),
    (r"(?:leaves?|keeps?) (.+) (?:alone|as it is|as is|intact)", r"never modify \1"),
    (r"(.+ off[- ]limits) (?:for|to) (?:writes|writing|edits|editing|changes|modifications?)", r"\1"),
    (rf"(?:read[- ]only|off[- ]limits|{_NOT} (?:touch|edit|modify))(?::| —) (.+)", r"never modify \1"),
    (rf"({SPAN}(?:,? (?:and )?{SPAN})*)(?::| —) (?:read[- ]only|off[- ]limits|hands off)", r"never modify \1"),
    (r"hands off (.+)", r"never modify \1"),
    (rf"(?:nothing|no files?) (?:is|are|may be|gets?)(?: ever)? written {_UNDER} (.+)", r"never write to \1"),
    (rf"{NEVER} (?:writes?|saves?|puts?) (?:anything|(?:any )?files?|output) {_UNDER} (.+)", r"never write to \1"),
    (rf"{NEVER} (?:adds?|appends?)(?: to)?((?:,| or) .+)", r"never create\1"),
    (rf"(?:writing|writes|edits|changes) {_UNDER} (.+) {_FORBIDDEN}", r"never write to \1"),
    (rf"(?:editing|modifying|changing|touching) (.+) {_FORBIDDEN}", r"never modify \1"),
    (rf"(?:the contents? of )?({SPAN}) {_NOT} changes?", r"never modify \1"),
    (rf"({SPAN}) (?:is|are) (?:only read|read),? (?:and |but )?never (?:written|modified|edited)", r"never modify \1"),
)
_REWORDINGS = (*_FRAMES, *_PRESENCE, *_VALUES, *_TABLES, *_PATHS, *_BANS)


def rewordings(sentence: MaskedSentence) -> Iterator[MaskedSentence]:
    """The same rule in other words, the nearest first."""
    seen = {sentence.text}
    texts = [sentence.text]
    for _ in range(_MAX_STEPS):
        texts = list(dict.fromkeys(other for text in texts for other in _one_step(text) if other not in seen))
        seen.update(texts)
        yield from map(sentence.reworded, texts)


def _one_step(text: str) -> list[str]:
    return [found.expand(template) for pattern, template in _REWORDINGS if (found := match(pattern, text))]
