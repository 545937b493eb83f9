"""What the words round a named file say about it: whether it is read, run, written or only an example."""

import re

from skillvow.core.markdown import SHELL_LANGUAGES, Markdown, Region
from skillvow.references.layout import enclosing_headings, heading_above, lead_of_its_list, list_intro, passage
from skillvow.references.named_files import NamedFile
from skillvow.references.wording import FOR_EXAMPLE_IN_OTHER_LANGUAGES

_MAX_CONTEXT = 300
_SENTENCE_END = r"[.!?]\s+(?=[A-Z*`])"
_NEXT_BLOCK = r"\n[ \t>]*(?:\n|[-*+] |\d+\. |[|#]|```|\*\*)"
_LEADS_OUTPUTS = r"(?i)\W*(?:(?:new )?files (?:to )?)?(?:creat|writ|generat|produc|output)(?![eo]rs?\b)\w*(?:(?:/| and | or )(?:updat|modif)\w+)?(?: files| targets)?(?: \([^()]*\))?\W*:\W*"
_LEADS_THE_USERS_FILES = (
    r"(?i)\b(?:creates?|writes?|generates?|produces?)(?: (?:these|the following)\b|\W*:\W*$)"
    r"|\b(?:target|your|user's) (?:repo|project)|\brepo\w* under review"
)
_HEADS_OUTPUTS = (
    r"(?i)^\W*(?:outputs?(?: files)?\W*$|(?:generated|created) files|files (?:created|generated|to create)|removed\b)"
)
_SAYS_WHEN_IT_IS_MADE = r"(?i)[`*]\W+(?:generated|written|created) (?:by|on|at|when)\b"
_ANOTHER_PLACE = r"(?i)\b(?:project|repo|repository|sdk|https?)\b"
_HEADS_BUNDLED_FILES = r"\W*(?:(?:bundled|included|supporting|helper|example|reference) (?:files|scripts|resources)|files in this skill)\W*"
_NOT_MEANT = (
    r"(?i)\b(?:e\.g\b|examples?\**[:,]|for (?:example|instance)|such as|like\b|not\b|never|no\b|don't|without|instead of"
    r"|legacy|historical|former|old\b|previous|removed|deleted|(?:deletion|removal)s? of|retired|renamed|moved|replac(?:es|ed)|deprecated|bad\b|wrong|good:|optional|would|might"
    r"|could|consider|illustrative|(?:ported|adapted|copied|derived|carried over|taken|inlined|absorbed|migrated) from|lived)|❌|✅|✗|✓|~~[`*]*$"
    r"|(?:不要|禁止|请勿|切勿|用户的?项目)\w{0,8} ?[`*]*$"
    rf"|{FOR_EXAMPLE_IN_OTHER_LANGUAGES}"
)
_ORDER_IN_THE_NEGATIVE = r"(?i)\b(?:do not|don't|never) (?:forget to |skip |[\w ]{1,40} (?:until|(?:without|before)(?= (?:first )?(?:runn|read|check|consult|load)ing\b)))"
"""As in "Never commit without running `a.sh`", which needs the file."""
_MAY_BE_ABSENT = (
    r"(?i)\b(?:exists?\b|if (?:it is |it's )?(?:present|available|any|missing|absent)|when (?:present|available)|and (?:missing|absent)\b"
    r"|planned|todo|coming soon|(?:to be|file is) (?:added|created|written)|not (?:yet|bundled|included|shipped|committed|tracked)|git-?ignored|no longer|(?:was|is|been|since|file) (?:removed|deleted)"
    r"|(?:your|their) (?:own )?(?:project|repo)|(?:user's|target|upstream) (?:project|repo))|\((?:= ?)?(?:optional|future|coming|phase [2-9]\))|∃"
    r"|\b(?:do not|don't|never) rely\b|\| *(?:removed|deleted) *\||\|[ *]*retired\b|\bobsolete\b|待创建|待补充|作成予定|未作成|\((?:now|merged into|or create) "
    r"|(?:如果|若)[^，。]{0,12}存在|しないで|하지 (?:마|않)"
)
_COMMENT_ON_A_SAMPLE = r"(?i)\s*# *(?:❌|illustrative|wrong|incorrect|bad:|.*(?:never|don't|do not) do this)"
_FINAL_INSTRUCTION = r"(?i)(?:[,;(—→]|\s-) ?(?:then )?((?:see|read|run|follow|load) [`*]*(?:\w+ +)?)$"
"""A clause of its own, as in "If there is no log, read `a.md`". What comes before it is not about the file."""
_CARRIES_OVER = r"(?i)\be\.g\b|example|such as|project|repo|\b(?:it|one|file|guide|script|if|when) (?:exists|present|available)\b|[❌✅✗✓\"]"
"""Words that still bear on the file from an earlier clause, as in "If it exists, read `a.md`"."""
_FALLBACK = (
    r"(?i)\bif (?:it|that|the (?:script|file))(?: fails or)?(?: is|'s)? "
    r"(?:not (?:available|found|present)|unavailable|missing|absent|does(?: not|n't) exist),? "
    r"(?!(?:then )?(?:stop|abort|fail|exit|report|tell)\b)"
)
_SAYS_TO_FETCH_THEM = (
    r"(?i)\bif (?:they are )?(?:missing|not (?:present|found))\b[\w ]*, (?:import|download|fetch|install)\b"
)
_ALTERNATIVE = (
    r'` OR `|` \(?or [\w -]{0,20}equivalent\b|`(?:, `[^`]+`)*,? (?:etc|or similar)\b|"?(?: 2>\S+)? \|\| (?!exit|\{)'
)
_OF_ANOTHER_SKILL = r"\S(?<!\bthis)(?<!\bthe) skill's (?:own )?`?$|[a-z]` ?(?:スキルの|技能的|스킬의) ?`?$"
_SAYS_IT_IS_GONE = r"`? (?:deleted|removed|archived)(?:[;.,)]| (?:in|under|on) |$)"
_IN_AN_ARGUMENT = r'--[\w-]+ "[^"`]* [^"`]*$|`/[\w:-]+ [^`]*$'
"""A sentence that is given to an option, or what a user may type after a command."""
_IN_AN_OPTION_FOR_TESTS = r"--[\w-]*test[\w-]*[ =]['\"]\w+ $"
"""As in `--test 'python a.py'`, where a program is shown how to run its user's tests."""
_WRITES = (
    r"(?i)(?:\b(?:creat(?:e|es|ed|ing)|writ(?:e|es|ten)|sav(?:e|es|ed)|generat(?:e|es|ed)|add|adds|append|outputs?"
    r"|produces?|emits?|move|put|place|extract|split|scaffold|store|record|touch|reset|truncate|tee|rm|delete|remove)\b"
    r"(?:(?!\b(?:see|read|per|using|with|by|from|via|run|follow|use)\b)[^|.]){0,70}"
    r"|\b(?:copy|install)\b[^|]{0,90}\b(?:to|into) "
    r"|(?:\s>>?|\s-o|--out\S*)[ =]*|\b(?:cp|mv) +(?:-\w+ +)*\S+ +)[`\"']?$"
)
_READS = (
    r"(?i)\b(?:see|read|open|refer|consult|load|follow|check|review|use|run|execute|(?:is|are|\w+ed) in|lives? (?:at|in))\b"
    r"|\b(?:call|invoke|copy|using|start (?:from|with)|template|script\**:\**) `$|(?:见|見|参考|参照|读取|阅读|查看|运行|执行|调用|使用)[ ：`*]*$"
)
_READS_AFTER = r"[`*」 ]*(?:を(?:参照|実行|読)|[을를] (?:참고|참조|실행|읽))"
_READS_IN_A_COMMAND = r"\s*(?:\$ )?(?:cat|cp|Read|(?:uv )?pip3? install -r) +\"?"
_LEADS_AN_ITEM = r"\s*(?:[-*+]|\d+\.)\s+(?:\*\*[^*]+\*\*[:：]?\s*)?[*`]*$|\s*\|(?:.*\|)?\s*[*`]*$"
_LEADS_ANOTHERS_FILES = r"(?i)\bfrom the `[\w-]+` skill\W*$|[a-z]`? ?スキルから"
_INTERPRETER = (
    r"(?:\b(?:python[\d.]*|(?:ba|z)?sh|node|bun|tsx|ruby|perl|php|swift|Rscript|pwsh|source|(?:uv|deno|bun|go|dotnet) run)"
    r"|(?<![.\w])py|\$\{?PYTHON\w*\}?\"?)(?: +--with \S+| +-[\w-]+)* +\"?$"
)
_PROJECT_FOLDER = r"(?m)[ =](?:\./)?(?:src|tests?|app)/(?: |$)"
_PROJECT_TASK = r"`(?:(?:npm|pnpm|yarn) run|(?:swift|cargo|go) (?:build|test))\b"
_LEADS_PROJECT_COMMANDS = r"(?i)\b(?:the|your) project['’]s\b[^\n]*:\s*\Z"
_OWN = ("skill", "plugin", "agent", "command", "repo", "repository", "it", "that", "here")
"""Words before "'s" that name no other owner."""
_SAMPLE_LANGUAGES = ("json", "jsonc", "toml", "yaml", "yml", "js", "javascript", "ts", "typescript")
_FENCE = re.compile(r"(?m)^[ \t>]*(?:```+|~~~+) *(\w*)")


class Wording:
    """The words round one named file. Asking for its region parses the Markdown, which is slow."""

    def __init__(self, markdown: Markdown, named: NamedFile) -> None:
        self._markdown = markdown
        self._named = named
        text = markdown.text
        self._text_before = text[max(0, named.start - _MAX_CONTEXT) : named.start]
        lines_before = self._text_before.split("\n")
        self._before = lines_before[-1]
        self._previous_line = lines_before[-2] if len(lines_before) > 1 else ""
        self._text_after = text[named.end : named.end + _MAX_CONTEXT]
        self._after = self._text_after.partition("\n")[0]

    @property
    def region(self) -> Region:
        return self._markdown.region(self._named.start)

    @property
    def _sentence_before(self) -> str:
        is_wrapped = self.region != "block" and not re.match(r"\s*(?:[-*+] |\d+\. |[|#])", self._before)
        words = f"{self._previous_line} {self._before}" if is_wrapped else self._before
        return re.split(_SENTENCE_END, words.replace("e.g. ", "e.g., ").replace("z. B. ", "z.B., "))[-1]

    @property
    def _sentence_after(self) -> str:
        words = self._after if self.region == "block" else re.split(_NEXT_BLOCK, self._text_after)[0]
        return re.split(_SENTENCE_END, " ".join(words.split("\n")))[0]

    @property
    def _fence_language(self) -> str:
        languages = _FENCE.findall(self._markdown.text, 0, self._named.start)
        return str(languages[-1]).lower() if languages else ""

    @property
    def is_in_shell_fence(self) -> bool:
        if self.region != "block" or self._before.lstrip().startswith("#"):
            return False
        return self._fence_language in SHELL_LANGUAGES

    @property
    def is_listed_in_a_block(self) -> bool:
        """It opens a line of a block that does not say that it holds commands."""
        is_first = not self._before.strip() and not self._named.written.startswith(".")
        return is_first and self.region == "block" and not self._fence_language

    @property
    def is_in_sample_code(self) -> bool:
        """It is in a block of settings or of a program, which shows the reader what to write."""
        return self.region == "block" and self._fence_language in _SAMPLE_LANGUAGES

    @property
    def is_among_project_commands(self) -> bool:
        """It stands with commands that work on the user's project, as `pytest tests/` and `npm run build` do."""
        if self.region != "block":
            return bool(re.search(_PROJECT_TASK, self._before))
        if " -- " in self._before:
            return True  # a program shows how it runs its user's command
        text = self._markdown.text
        *above, before = _FENCE.split(text[: self._named.start])
        if len(above) > 1 and re.search(_LEADS_PROJECT_COMMANDS, above[-2][-_MAX_CONTEXT:]):
            return True
        if re.search(r"(?m)^\s*cd /[\w/.-]+\s*(?:&&|$)", before) and "skills/" not in before:
            return True  # it runs in another folder of the machine
        after = _FENCE.split(text[self._named.end :], maxsplit=1)[0]
        other_lines = [*before.split("\n")[:-1], *after.split("\n")[1:]]
        commands = (line for line in other_lines if "scripts/" not in line)
        return any(re.search(_PROJECT_FOLDER, command) for command in commands)

    @property
    def is_written(self) -> bool:
        """As in "Save it as `a.sh`", `echo > a.sh`, or an item below "Creates:"."""
        if re.search(_WRITES, self._sentence_before):
            return True
        if self._before.startswith("#") and re.match(r"`?\s*```(?!(?:ba|z)?sh)\w", self._text_after):
            return True  # a heading over the file's text
        if not re.match(_LEADS_AN_ITEM, self._before):
            return False
        return bool(re.fullmatch(_LEADS_OUTPUTS, self._list_intro))

    @property
    def is_listed_as_the_users(self) -> bool:
        """It opens an item or is a title, among what a run makes or what the user's repository has."""
        if self.is_a_title:
            return self._is_a_title_of_the_users_file
        if not self.leads_an_item:
            return False
        return self.is_listed_as_an_output or bool(re.search(_LEADS_THE_USERS_FILES, self._list_intro))

    @property
    def is_listed_as_an_output(self) -> bool:
        if not self.leads_an_item:
            return False
        heading = heading_above(self._markdown.text, self._named.start)
        return bool(re.match(_SAYS_WHEN_IT_IS_MADE, self._after) or re.search(_HEADS_OUTPUTS, heading))

    @property
    def _is_a_title_of_the_users_file(self) -> bool:
        if re.match(r"(?i).*\s+(?:create|write|generate) this file\b", self._text_after):
            return True
        headings = enclosing_headings(self._markdown, self._named.start)
        return any(re.search(_HEADS_OUTPUTS, each) or re.search(_LEADS_THE_USERS_FILES, each) for each in headings)

    @property
    def is_listed_as_bundled(self) -> bool:
        """It opens an item under a heading such as "Bundled scripts"."""
        heading = heading_above(self._markdown.text, self._named.start)
        if not re.fullmatch(_HEADS_BUNDLED_FILES, heading) or not self.leads_an_item:
            return False
        remark = self._after.partition(")")[0] if re.match(r"[`*]* \(", self._after) else ""
        return not re.search(_ANOTHER_PLACE, f"{self._list_intro} {remark}")

    @property
    def is_listed_as_one_to_fetch(self) -> bool:
        """It opens an item below words such as "If not present, download them from there"."""
        lead = lead_of_its_list(self._markdown, self._markdown.line(self._named.start)) if self.leads_an_item else None
        if lead is None:
            return False
        words = " ".join(map(self._markdown.line_text, range(max(lead - 1, 1), lead + 1)))
        return bool(re.search(_SAYS_TO_FETCH_THEM, words))

    @property
    def is_called_an_output(self) -> bool:
        return bool(re.match(r"(?i)\W*(?:the |your )?(?:output|result|generated)\b", self._after))

    @property
    def is_plainly_written(self) -> bool:
        """As in "add it to `a.md`", and unlike "each output passes the test in `a.md`"."""
        return self.is_written and not re.search(
            r"(?i)(?:\b(?:in|of|against|and|template)|[:,(]) ?[`*]*$", self._before
        )

    @property
    def is_tested_for(self) -> bool:
        """As in "If `a.sh` exists" or `[ -f a.sh ]`."""
        if re.search(r"(?:\[|\btest) +(?:! +)?-[efrsx] +\"?$", self._before):
            return True
        assigned = re.search(r"\b(\w+)=\"?$", self._before)
        if assigned and re.search(rf"-[efrsx] +\"?\${assigned[1]}\b", self._after):
            return True
        if re.search(r"\bls +\"?$", self._before) and "2>/dev/null" in self._after:
            return True
        asks = re.search(r"(?i)\b(?:if|whether|when)\b", self._sentence_before)
        return bool(
            asks
            and re.match(r"[`*]* (?:exists|is (?:present|available)|does(?:n't| not) exist,? uses?)\b", self._after)
        )

    @property
    def has_another_owner(self) -> bool:
        """As in "the target's own `a.sh`", "acme's `a.md`" or "the `acme` skill; see its `a.md`"."""
        if re.search(r"` skill\b.*\bits\s+`$|\b[Ss]ee `[\w<>-]+` (?:→|->|>) `$", self._sentence_before):
            return True
        if self._named.rest.startswith("references/") and self._follows_a_skills_references:
            return True
        if re.match(_LEADS_AN_ITEM, self._before) and re.search(_LEADS_ANOTHERS_FILES, self._list_intro):
            return True
        if re.search(r"\blives? in the `[^`]+` skill", self._after):
            return True
        owner = re.search(r"(\w+)['’]s\s+(?:own\s+)?(?:`[^`]+`(?:,| and| \+) )*`$", self._sentence_before.lower())
        return owner is not None and owner[1] not in _OWN

    @property
    def _list_intro(self) -> str:
        return list_intro(self._markdown, self._markdown.line(self._named.start))

    @property
    def _follows_a_skills_references(self) -> bool:
        """As in "use `$charts` and its references: `references/a.md`"."""
        return bool(
            re.search(r"`[$/][\w-]+`\s+(?:and|plus|with)\s+(?:\w+\s+)?references\b(?:[^.]|\.\w)*\Z", self._text_before)
        )

    @property
    def follows_another_skill(self) -> bool:
        """Whether its paragraph or item has spoken of a skill, whose file it may then be."""
        words = passage(self._markdown, self._named.start).partition(self._named.written.lower())[0]
        return bool(re.search(r"(?<!this )skill", words))

    @property
    def is_needed(self) -> bool:
        """False for an example, a quotation, a denial, a comment, another skill's file, and a file that may be absent."""
        if self.region == "comment":
            return False
        if self.region == "block" and self._fence_language in ("markdown", "md"):
            return False
        comments = (self._previous_line, self._after)
        if self.region == "block" and any(re.match(_COMMENT_ON_A_SAMPLE, each) for each in comments):
            return False
        before = re.sub(_ORDER_IN_THE_NEGATIVE, "", self._sentence_before)
        if "examples" in self._named.rest and self._named.variable:
            before = re.sub(r"(?i)\*\*examples:?\*\*:?", "", before)  # a caption of the file of examples
        is_quoted = self.region == "span" and re.search(r'(?:^|\s)"\w[^"`]*`$', self._before)
        is_an_argument = self.region == "span" and re.search(_IN_AN_ARGUMENT, self._before)
        if self.region == "block" and not self._named.variable and re.search(_IN_AN_OPTION_FOR_TESTS, self._before):
            return False
        is_struck_out = self._before.count("~~") % 2 == 1 and "~~" in self._after
        if is_quoted or is_an_argument or is_struck_out or re.search(_OF_ANOTHER_SKILL, before.lower()):
            return False
        if re.search(_FALLBACK, self._after) or re.match(f"{_ALTERNATIVE}|{_SAYS_IT_IS_GONE}", self._after):
            return False
        if (instruction := re.search(_FINAL_INSTRUCTION, before)) and not re.search(_CARRIES_OVER, before):
            before = instruction[1]
        return not (re.search(_NOT_MEANT, before) or re.search(_MAY_BE_ABSENT, f"{before} {self._sentence_after}"))

    @property
    def is_read(self) -> bool:
        """It follows a verb such as "see" or a command such as `cat`, or leads a list item or a table cell."""
        return self.is_told_to_read or self.leads_an_item or self._is_read_by_a_command

    @property
    def is_a_title(self) -> bool:
        """Over a block of code, a title names what the reader is to write."""
        heads_code = re.match(r".*\s*```(?!(?:ba|z)?sh)", self._text_after)
        return bool(re.fullmatch(r"##+ [*`]*", self._before)) and not heads_code and self.region != "block"

    @property
    def leads_an_item(self) -> bool:
        return self.region != "block" and bool(re.match(_LEADS_AN_ITEM, self._before))

    @property
    def is_told_to_read(self) -> bool:
        return self.region != "block" and (self.is_imported or self._has_a_verb_to_read)

    @property
    def _has_a_verb_to_read(self) -> bool:
        return bool(re.search(_READS, self._sentence_before) or re.match(_READS_AFTER, self._after))

    @property
    def _is_read_by_a_command(self) -> bool:
        """As in `cat a.md`, or `cp a.md` to another place."""
        return bool(re.fullmatch(_READS_IN_A_COMMAND, self._before)) and self.region == "block"

    @property
    def is_imported(self) -> bool:
        """As in "@docs/a.md", for which the host puts in the file's text."""
        return (
            self.region == "prose" and self._named.rest.endswith(".md") and bool(re.search(r"(?:^|\s)@$", self._before))
        )

    @property
    def is_pointed_at(self) -> bool:
        """It is in a code span that opens a list item, or comes straight after a verb such as "read"."""
        return self.is_sent_to or bool(re.fullmatch(r"\s*[-*] `", self._before))

    @property
    def is_sent_to(self) -> bool:
        """As in "see `a.md`", with nothing between the verb and the code span."""
        return bool(re.search(r"(?i)\b(?:see|read|reference|follow) `$", self._before))

    @property
    def is_consulted(self) -> bool:
        """As in "the schema in `a.md`" or "per `a.md`"."""
        return bool(re.search(r"(?i)\b(?:in|per|from|against|reference|apply|match) `$", self._sentence_before))

    @property
    def is_used(self) -> bool:
        return self.is_read or self.is_run

    @property
    def runs_on_load(self) -> bool:
        """It starts a command that the host runs as it loads the skill, as in !`./status.sh`."""
        return bool(re.search(r"!`\"?$", self._before))

    @property
    def is_run(self) -> bool:
        return bool(re.search(_INTERPRETER, self._before)) or self.is_run_directly

    @property
    def is_run_directly(self) -> bool:
        """It is a command's first word, as in `./run.sh --all`. "Run `scripts/a.py`" leaves open how."""
        continues_a_command = re.search(r"\\$| --[\w-]+$", self._previous_line)
        is_in_an_array = re.search(r"=\([^()]*(?:\([^()]*\)[^()]*)*\Z", self._text_before)
        if continues_a_command or is_in_an_array:
            return False
        if re.fullmatch(r"\s*(?:\$ |.*(?:&&|\$\(| \|) *)?(?:sudo )?(?:[A-Z_]\w*=[^\s\"'(]* +)*\"?", self._before):
            return self.is_in_shell_fence
        if self.runs_on_load:
            return True
        if not re.search(r"(?i)\b(?:run|execute):? `\"?$", self._before):
            return False
        return self._named.written.startswith("./") or bool(re.match(r"\"? +[^`\s]", self._after))
