"""What the English round a name says about it. `before` and `after` are the rest of its line, in lower case.

The patterns are left for `re` to compile on first use, because most runs need only a few of them.
"""

import re

COMMON_FOLDERS = frozenset(
    (
        *("api", "app", "bin", "build", "dev", "dist", "docs", "etc", "home", "lib", "mnt", "opt", "proc", "public"),
        *("root", "src", "sys", "tests", "tmp", "usr", "var", "workspace"),
    )
)
"""After a slash, these are more often a path than a command."""
_SURE_PLACEHOLDER = r"(?:my|your|example)(?:-.*)?|(?:skill-)?(?:id|name)"
_PLACEHOLDER = (
    r"(?:.*:)?(?:(?:my|your|some|another|example|sample|foo)(?:-.*)?|(?:new|other|the|this|target|source)(?:-skill)?"
    r"|(?:(?:skill|command|agent|plugin|tool)-)?(?:name|id|identifier|slug|xxx|[a-z\d])|skills?|(?:slash-)?commands?|cmd|bar|baz|xyz"
    r"|\w+-(?:name|xxx)|\d+|.*[A-Z_].*)"
)
_ADJECTIVE = r"^(?:sub|meta|non|per|multi|cross|third)-|-(?:specific|level|only|in|wide|local|side|like|class|\w+ed)$"
_RUN = r"\b(?:run|runs|running|rerun|invoke|invokes|invoking|type|launch)\W{1,6}$"
_ROUTE = r"\b(?:routes?|endpoints?|pages?|urls?|paths?|api|get|post|put|folders?|director\w+|redirects?|servers?|probes?|visit|http|flags?)\b"
_USE = r"\b(?:uses?|invokes?|loads?|runs?|see|via|defers? to)(?: the)? \W{0,2}$"
_INVOKE_BEFORE = (
    r"(?:\b(?<!will )(?:invoke|invoca|invoque|hand off to|delegate to|route to)|(?<![不勿别要止])[调調]用) ?`$"
)
_INVOKE_AFTER = r"` ?(?:を(?:呼び出|起動)|[을를] 호출|스킬|スキル|技能)"
_READ = r".*\b(?:read|load|follow|see|consult|open|refer to)\b([^.;]*)$"
_CREATE = r"\b(?:creat|writ|add|generat|sav|install|cop[iy]|scaffold)"
FOR_EXAMPLE_IN_OTHER_LANGUAGES = r"예(?:시)?[:：]|예를 들어|例[:：]|例えば|例如|比如|\b(?:z\. ?b\.|p\. ?ej\.|por e[jx]emplo\b|par exemple\b|например\b)"
_EXAMPLE = rf"e\.g\.|\b(?:for example|for instance|such as|kebab-case|hyphenated)\b|{FOR_EXAMPLE_IN_OTHER_LANGUAGES}"
_BRACKET_OF_EXAMPLES = rf"\((?:{_EXAMPLE})[^()]*$"
_PREDECESSOR = (
    r"(?:\b(?:(?:former|legacy|old|retired)(?: (?:alias|name):?)?|(?:replace|supersede)s|(?:formerly|previously)(?: called| named| known as)?|was (?:called|named|known as)|(?<=\. )was"
    r"|(?:renamed|merged|split|extracted|moved|absorbed|migrated|ported|folded) (?:in )?from)|\(was:?)(?: the(?: [\w-]+){0,2})? [`*/]*$"
)
_DISCLAIMER_BEFORE = (
    rf"(?:{_EXAMPLE}|\bcreates?\b)(?:[^.]|\.\w){{0,80}}$|\b(?:not|no|without|formerly|renamed from|called this)\b(?:(?!\(use )[^.,;]){{0,30}}$"
    rf"|{_BRACKET_OF_EXAMPLES}|{_PREDECESSOR}|\b(?:future|planned|upcoming|forthcoming|proposed|v\d+'s) [`*/]*$|^\W*example\W*: if\b"
    r"|^\W*(?:future|planned|todo|bad|wrong)\W*:|\(planned\): \W*$|(?:^|\s)~~[`*/]*$|\b(?:considered and )?rejected:"
    r"|\bnever (?:call|use|invoke) `skill\(\W?$"
)
_OF_THE_PAST = r"\bno longer exists?\b|\b(?:ported|renamed) from\b|\bbackwards?[ -]compat|\bformerly\b|(?:^|\bthis (?:\w+ )?|\bit )(?:replaces|supersedes)\b"
_REST_OF_A_SERIES = r"(?:(?:,| /|,? and) `[^`]+`)*"
_IS_GONE = r"(?:(?:ha(?:s|ve) been|was|were|is|are) (?:removed|retired|renamed|replaced|merged|folded|gone)|no longer exists?|is now(?= [`/]))\b"
_DISCLAIMER_AFTER = (
    r"\|\W*(?:todo|tbd|not (?:yet )?(?:built|implemented|started))\W*\|"
    r"|^[`* ]*\|[* ]*(?:merged into|replaced by|renamed to|use \S+ instead)\b"
    r"|^[`*]* (?:as|is) an? (?:legacy|old|former|deprecated) (?:alias|name)\b"
    r"|^…|^.{0,12}or similar|^\W*\((?:user-global|user-level|personal)\b"
    r"|\b(?:types?|agents?|skills?|they) do(?:es)? not exist\b"
    rf"|\bnot an? (?:\w+ )?skill\b|^\W*(?:skill )?{_IS_GONE}|^`{_REST_OF_A_SERIES}(?: skills)? {_IS_GONE}"
    r"|\b(?:install (?:it|that)|if (?:it is )?(?:installed|available)|\(?if (?:\w+ )?exists\)|planned|coming (?:soon|later|in a))"
    r"|^\W*(?:future(?: skill\b|\))|for future\b)|^[^.]{0,80}\b(?:is|are) \W*(?:deferred|gone)\b|^\W*skill\b.{0,30}\b(?:optional|installed)"
)
_LIST_MARKER = r"(?:\s*(?:[-*+] |\| ?|\d+\. ?)|\*)"
_OUTSIDE = (
    *("external", "third-party", "built-in", "upstream", "community", "official", "anthropic's", "bundled"),
    *("global", "personal", "user-level", "installed"),
)
_OWN_POSSESSIVE = r"\b(?:(?:th(?:e|is|at)|our|your|each)(?: [\w-]+){1,2}|it|that|here|let)['’]s (?:original )?[`*]+$"
_SOURCE = (
    r"[`*]*(?: skill)?[`*]*,? \(?(?:(?:available|installed|published) )?(?:from|in|at) (?:the )?"
    r"(?:[`\[<]+(?P<repository>[\w-]+/[\w-]+)[`\]]|(?P<url>(?:\[[^\]]*\]\(|<)?https?:)"
    r"|[`*]*(?P<plugin>(?!this|same|current)[\w-]+)[`*]* (?:plugin|marketplace)\b)"
    r"|[`*]*(?: skill)?\]\((?P<link>https?:)"
    r"|`(?:, `[\w-]+`)*: `?(?P<listed>(?:https://)?github\.com/)"
    r"|[`*]* skill \(?from (?P<bare>[\w-]+/[\w-]+)(?![\w/-]|\.\w)"
)
_SOURCE_IN_ITS_ROW = (
    r"[`*]+ *\|[^`]*(?:\((?:now )?from the [`*]*(?P<plugin>(?!this|same)[\w-]+)[`*]* plugin\)"
    r"|\((?P<scope>global|user-level)[,)])"
)
_INSTALL_COMMAND = r"\b(?:skills? (?:add|install)|plugins? install|extensions install)\b"
_ABOUT_SKILLS = (
    r"(?i)agents?-authoring|(?:skills?|plugins?|commands?|hooks?|subagents?)[ _-]?(?:creat|writ|author|build|develop|dev$|mak|review|structure|template)"
    r"|(?:creat|writ|author|build|mak)\w*-(?:\w+-)?(?:skill|plugin|subagent)|authoring-(?:hook|command|agent)|^_?template"
)
_SEPARATOR = r"(?: \([^()]*\))?(?:,|,? and|,? or) "


def teaches_authoring(name: str) -> bool:
    """Whether it is the name of a skill about writing skills or agents, whose paths and names are examples."""
    return bool(re.search(_ABOUT_SKILLS, name))


def has_skills_for_its_topic(name: str) -> bool:
    """A weaker sign, which `plugin-tips` and `better-skills` have. `mail-skill` is about mail."""
    return teaches_authoring(name) or bool(re.search(r"\b(?:skill|plugin)(?:s\b|-|ing\b)", name))


def is_sure_placeholder(name: str) -> bool:
    """Whether the name is a stand-in wherever it is written, such as `my-skill` or `skill-name`."""
    return bool(re.fullmatch(_SURE_PLACEHOLDER, name))


def is_placeholder(name: str) -> bool:
    """Whether the name is probably a stand-in, such as `foo`, `other-skill` or `SKILL_ID`."""
    return bool(re.fullmatch(_PLACEHOLDER, name))


def runs_into_the_next_word(name: str) -> bool:
    """Chinese, Japanese and Korean put no space after a name in Latin letters, as in "/sort를"."""
    return not name.isascii() and bool(re.search(r"[a-z\d][\u3040-\u9fff\uac00-\ud7af]", name))


def is_placeholder_path(path: str) -> bool:
    """Whether the path names no file of the repository, such as `skills/<name>/SKILL.md` or `~/x/SKILL.md`."""
    without_variable = re.sub(r"^\$\{?CLAUDE_\w+\}?/", "", path)
    return bool(re.search(r"[<>{}\[\]$*~…]|\.\.\.|^/|path/to|\w\./", without_variable))


def is_adjective(name: str) -> bool:
    """Whether the word describes a skill, as in "the project-specific skill"."""
    return bool(re.search(_ADJECTIVE, name))


def says_to_run(before: str) -> bool:
    return bool(re.search(_RUN, before[-20:]))


def is_called_something_else(after: str) -> bool:
    """Whether a noun says that the name in code is no skill, as in "the `post-admin` CLI" or "the `post-a` skills"."""
    kinds = r"(?:sub-?)?agent|tool|cli|command|script|function|mcp|package|library|plugin|skills|api|接口|工具|函数|脚本|命令"
    return bool(re.match(rf"`[\s(]*(?:\w+ )?(?:{kinds})", after))


def says_to_invoke(before: str, after: str) -> bool:
    """As in "invoke `sort-mail`", in one of several languages."""
    return bool(re.search(_INVOKE_BEFORE, before) or re.match(_INVOKE_AFTER, after))


def lead_of_a_route(before: str) -> str | None:
    """The word or arrow that sends the reader on to the name in code."""
    match = re.search(r"(\buse|\bsee|\binvoke|\bload|→|->)(?: the)? `$", before[-20:])
    return match[1] if match else None


def says_to_use(before: str) -> bool:
    return bool(re.search(_USE, before))


def says_to_use_or_run(before: str) -> bool:
    return says_to_use(before.rstrip("/")) or says_to_run(before)


def says_to_read(before: str) -> bool:
    """Whether the sentence says to read the file. "See how to create a/SKILL.md" and examples do not."""
    if re.search(_EXAMPLE, before):
        return False
    match = re.match(_READ, before)
    return match is not None and not re.search(_CREATE, match[1])


def says_external(before: str) -> bool:
    """Whether the skill is said to come from elsewhere, as in "the third-party `pdf` skill"."""
    last_word = before.rstrip("`*$/ ").removesuffix(" skill").rpartition(" ")[2]
    return any(word.endswith(_OUTSIDE) for word in last_word.split("/"))


def credits_an_owner(before: str) -> bool:
    """Whether the skill is someone else's, as in "Acme's `charts` skill" but not "this plugin's `charts` skill"."""
    return bool(re.search(r"\w['’]s (?:original )?[`*]+$", before)) and not re.search(_OWN_POSSESSIVE, before)


def is_labelled_external(after: str) -> bool:
    """Whether a label says that the skill comes from elsewhere, as in "`charts` (community)"."""
    label = re.match(r"[`*]*(?: skill)? \(([\w'-]+)(?: skill)?[),;]", after)
    return label is not None and label[1] in _OUTSIDE


def speaks_of_invoking(before: str, after: str) -> bool:
    return bool(re.search(r"\b(?:skill|agent|command|invoke|delegate|spawn)", f"{before[-30:]} {after[:20]}"))


def speaks_of_imports(before: str, after: str) -> bool:
    """Whether the name may be a package's. A skill about a package often takes its name."""
    return bool(re.search(r"\b(?:imports?|packages?|librar(?:y|ies)|dependenc(?:y|ies))\b", before + after))


def speaks_of_tasks(line: str) -> bool:
    """Whether the line is about a build tool, whose tasks are often `group:name`."""
    tools = r"\bpackage\.json\b|\b(?:npm|pnpm|yarn|bun|mise) (?:run|scripts?|tasks?)\b|[/-]console |\bartisan "
    return bool(re.search(tools, line))


def source_named(after: str) -> str | None:
    """Where the skill is said to come from: a repository, a plugin or a URL, as in "from `acme/skills`"."""
    match = re.match(_SOURCE, after) or re.match(_SOURCE_IN_ITS_ROW, after)
    return match[match.lastgroup] if match and match.lastgroup else None


def follows_its_repository(before: str) -> bool:
    """As in "[acme/skills](https://…) - `sort` skill"."""
    return bool(re.search(r"\[[\w.-]+/[\w.-]+\]\(https?://[^\s()]+\)\W{1,8}$", before))


def says_optional(passage: str, name: str) -> bool:
    """Whether the passage allows that the skill is absent, or says how to install it."""
    subject = rf"it|they|(?:(?:the|that|this|these|those) )?(?:skills?|\W*{re.escape(name)}\W*(?: skill)?)"
    condition = rf"\b(?:if|when|where|unless) (?:(?:{subject})(?: is| are|'s| isn't| aren't)? )?(?:not )?(?:already )?"
    if re.search(condition + r"(?:installed|present|(?:un)?available)\b", passage):
        return True
    if re.search(r"\bavailable as an? (?:\w+ )?plugin\b", passage):
        return True
    if re.search(r"\bwithout (?:that|this) skill\b|\b(?:external|third-party) skills?\b", passage):
        return True
    if re.search(rf"\binstall(?:ing)? the \W*{re.escape(name)}\W* skill", passage):
        return True
    return bool(re.search(_INSTALL_COMMAND, passage))


def calls_all_optional(section: str) -> bool:
    """Whether the section says of all the skills that it names that they may be absent."""
    optional = r"\b(?:these|those|all) (?:\w+ )?(?:skills|plugins) are optional\b"
    conditional = r"\b(?:if|when) (?:\w+ ){1,2}(?:skills|plugins) are (?:installed|available)\b"
    return bool(re.search(f"{optional}|{conditional}", section))


def offers_another_way(before: str, after: str) -> bool:
    """Whether something that is no skill will do as well, as in "the `crawl` skill or web search"."""
    if not says_to_use(before):
        return False
    return bool(re.match(r"[`*]* skill,? or (?!(?:the |its |an? )?(?:[`*/$\[]|[\w-]+ skill))\w", after))


def offers_a_setup(name: str, line: str) -> bool:
    """As in "run `/setup-post` if you have no zones"."""
    return bool(re.search(r"\b(?:setup|bootstrap|init)\b", name) and re.search(r"\b(?:if|unless)\b", line))


def leads_examples(line: str) -> bool:
    return bool(re.fullmatch(r"(?i)(?:.*\. )?[*_ ]*(?:for )?examples?[*_]*:[*_ ]*", line))


def leads_a_mistake(line: str) -> bool:
    """As "# WRONG" or "Never do this:" does."""
    wrong = r"(?:wrong|bad|incorrect|never do|don't do|do not do)\b"
    outdated = r"(?:before|old|old \(deprecated|deprecated)\W*$"
    return bool(re.match(rf"(?i)[\s#*/-]*(?:❌|{wrong}|{outdated})", line))


def says_how_to_install(after: str) -> bool:
    return "skills add " in after


def installed_plugins(text: str) -> list[tuple[str, str]]:
    """The plugin and the marketplace of each command such as `/plugin install office@acme`."""
    return re.findall(r"\bplugin install ([\w-]+)@([\w-]+)", text)


def installed_skills(text: str) -> list[str]:
    return re.findall(r"skills add (?:-\S+ )*[\w.:/-]+(?:@|(?: -[\w-]+)* (?:--skill|-s)[ =])([\w-]+)", text)


def installs_a_package(text: str, name: str) -> bool:
    """Whether the text has a package manager fetch something of this name."""
    if name not in text:
        return False
    manager = r"\b(?:(?:npm|pnpm|bun|yarn|pipx?|uv tool|brew|cargo|skills) (?:i|install|add)|npx|bunx|uvx)"
    command = rf"{manager}(?: -[\w-]+)* (?:[\w@.-]+/)*{re.escape(name)}(?![\w-])"
    lines = (line for line in text.split("\n") if name in line and re.search(manager, line))
    return any(re.search(command, line) for line in lines)


def heads_optional_skills(heading: str) -> bool:
    kinds = "optional|external|third-party|community|planned|future|proposed|upcoming"
    return bool(
        re.search(rf"\b(?:{kinds}) (?:skills|commands|enhancements|work)\b|\bif (?:installed|available)", heading)
    )


def says_retired(heading: str, passage: str) -> bool:
    """Whether the text knows that the name is gone."""
    if re.search(r"\b(?:deprecated|removed|retired|old|former) (?:alias(?:es)?|names|commands|skills)\b", heading):
        return True
    retired_cell = r"\|[ *]*(?:legacy|deprecated|retired|removed)[ *]*\|"
    return bool(re.search(rf"\b(?:skills?|commands?) no longer exists?\b|{retired_cell}", passage))


def tells_of_a_handover(message: str) -> bool:
    """Whether a commit says that what it deletes now comes from another place. Its body must say so plainly."""
    subject, _, body = message.partition("\n")
    elsewhere = (
        r"(?:own|separate|external|dedicated|standalone|private) (?:\S+ )?\S*(?:repo|plugin|package|marketplace)"
    )
    moved_out = rf"\b(?:move[sd]?|lives?|extracted) (?:in)?(?:to|in) (?:\S+ ){{0,4}}{elsewhere}"
    moved_to_plugins = r"\bskills moved (?:from \S+ )?(?:in)?to (?:the )?(?:plugin|marketplace)"
    if re.search(f"(?i){moved_out}|{moved_to_plugins}", " ".join(body.split())):
        return True
    place = r"repo(?:sitory)?|marketplace|plugins?|upstream|global(?:ly)?|external|user[- ](?:level|scope)|dotfiles"
    handed_to = rf"\b(?:mov|migrat|extract|split|switch|replac|defer|in favou?r)\w*\b.*\b(?:{place})\b"
    return bool(re.search(rf"(?i){handed_to}|\b(?:relocated?|forks?|vendored|third-party)\b", subject))


def heads_a_history(heading: str) -> bool:
    """As "Changelog" does, in several languages, or a title that starts with a date."""
    if re.match(r"\W*(?:20\d\d-\d\d-\d\d|\d\d? [^\W\d]+ 20\d\d)\b|.*\((?:archived|historical)\b", heading):
        return True
    titles = (
        r"change ?log|(?:(?:version|revision|change|update) )?history|release notes"
        r"|(?:变更|更新|版本|修订)(?:历史|记录|日志)|(?:変更|更新|改訂)履歴|(?:변경|버전) ?(?:이력|내역|기록)"
        r"|hist[oó]ri(?:al|co)(?: de \w+)?|historique|(?:änderungs|versions)(?:historie|verlauf)|история (?:изменений|версий)"
    )
    return bool(re.fullmatch(rf"\W*[\d. ]*(?:{titles})\s*", heading))


def shows_a_route(text: str, name: str) -> bool:
    """Whether the text anywhere uses `/name` as the path of an HTTP request."""
    path = rf"/{re.escape(name)}(?![\w-])"
    request = rf"(?:\b(?:GET|POST|PUT|PATCH|DELETE)[ `*|]{{1,8}}|localhost|:\d{{2,5}}|URL\}}?){path}"
    series = r"(?:`[\s,/]+(?:(?:and|or)\s)?`/[\w/-]+){1,8}`\s(?:endpoints|routes)"
    return bool(re.search(rf"{request}|{path}(?:[`*]* (?:endpoint|route)|{series})\b", text))


def follows_an_http_method(text_before: str) -> bool:
    return bool(re.search(r"\b(?:GET|POST|PUT|PATCH|DELETE)(?: to)?[ `]+/$", text_before))


def opens_markup(before: str) -> bool:
    """Whether the name is that of an XML element, a meta tag or a marker in a comment."""
    return before.endswith(("<", "<!-- ", '<meta name="', "`# "))


def prefixes_of(text: str, name: str) -> list[str]:
    """The plugins under which the text writes the name in code, as `office` in `office:sort-mail`."""
    return re.findall(rf"`/?([\w-]+):{re.escape(name)}`", text)


def shows_a_key(text: str, name: str) -> bool:
    """Whether the text anywhere uses `prefix:name` as an attribute, a directive, a block's label or part of a key."""
    if f"//{name} " in text or f"DEBUG={name}" in text:
        return True
    return bool(re.search(rf"{re.escape(name)}(?:=| \{{\n|:[\w`<{{]|:\*(?!\*))", text))


def shows_a_sample_skill(text: str, name: str) -> bool:
    """Whether the text spells out a skill of this name below its own frontmatter, as a tutorial does."""
    return f"\n---\nname: {name}\n" in text


def lists_a_trigger(description: str, name: str) -> bool:
    """Whether a skill's description quotes the command as something that a user may say to start it."""
    return bool(re.search(rf"""(?i)\b(?:triggers?|says?|types?)\b[^.]*['"]/{re.escape(name)}['"]""", description))


def defines_a_command(text: str, name: str) -> bool:
    """Whether the text has a section for the command, as under "### /look-up" or "## Command: /look-up"."""
    return bool(re.search(rf"(?m)^#+ (?:[\w ]*[Cc]ommand: )?`?/{re.escape(name)}`? *$", text))


def numbers_a_section(text: str, name: str) -> bool:
    """As "## 3. post:migrate" does, in the manual of a program whose commands have a prefix."""
    return bool(re.search(rf"(?m)^#+ \d+\. `?{re.escape(name)}`? *$", text))


def goes_on_as_a_path(after: str) -> bool:
    return bool(re.match(r"/[\w{<*]", after))


def goes_on_as_a_pattern(after: str) -> bool:
    """Whether the slash opened a regular expression, as in `/letter|parcel/i`, or a glob, as in `/post.*`."""
    return bool(re.match(r"\.\*|\|[^\s`]*/[gimsu]*`", after))


def is_typed_elsewhere(before: str) -> bool:
    """Whether the command is for a chat program or a pull request's bot."""
    return bool(
        re.search(r"\b(?:in|on) (?:slack|discord|telegram)\b[^.]*$|\bcomment(?:ing)? `$|\bnative [\w ]+ `$", before)
    )


def is_part_of_a_skill(before: str, after: str) -> bool:
    """Whether the name is something that a skill has, as in "the `depth` skill argument"."""
    if re.match(r"[`*]* skill (?:argument|parameter|field|key|option|setting|frontmatter)s?\b|` frontmatter\b", after):
        return True
    return bool(re.search(r"\b(?:by|of|in) this (?:\w+ )?skill: `$|\bsame skill: `$", before))


def titles_skills(title: str) -> bool:
    """Whether a table's column is one of skills, as "Related skills" is and "Skill level" or "Tool or skill" is not."""
    if re.search(r"[/&,]|\b(?:or|and|this)\b", title):
        return False
    return bool(re.search(r"(?<![\w-])skill(?:s|\(s\))?(?: name| id| to \w+)?$", title))


def titles_tasks(title: str) -> bool:
    """Whether a table's column is one of a build tool's tasks or a program's events, which are often `group:name`."""
    return bool(re.search(r"\b(?:tasks?|scripts?|events?|labels?|scopes?|namespaces?|permissions?|topics?)$", title))


def titles_agents(title: str) -> bool:
    return bool(re.fullmatch(r"(?:sub-?)?agents?(?: name| type)?", title))


def titles_routes(title: str) -> bool:
    return bool(re.search(r"\b(?:endpoints?|routes|urls?)\b|^(?:route|path)$", title))


def is_an_entry_of_a_cell(before: str) -> bool:
    """Whether the name opens a table's cell or follows another name there, unlike one in a remark."""
    return bool(re.search(r"(?:\||[`*](?:,|,? or|,? and| \+| →)) *[`*]+$", before))


def is_called_a_program(after: str) -> bool:
    return bool(re.match(r"[`*]+ (?:cli|binary|package|library|tool|sdk)\b", after))


def says_to_install(before: str) -> bool:
    """As in "install `pre-commit`". A skill about a program often takes its name."""
    return bool(re.search(r"\b(?:install|upgrade) `$", before))


def is_called_a_label(after: str) -> bool:
    return bool(
        re.match(r"[`*]+(?:/`[\w-]+`)* (?:label|tag|branch|flag|field|key|status|token|in `?package\.json)", after)
    )


def neighbours_in_series(before: str, after: str) -> list[str]:
    """The names in code that only a comma, an "and" or an "or" parts from this one."""
    return re.findall(rf"`([\w-]+)`{_SEPARATOR}`$", before) + re.findall(rf"^`{_SEPARATOR}`([\w-]+)`", after)


def says_skill(before: str, after: str) -> bool:
    """Whether the word "skill" is next to the name, as in "the /triage skill" or "skill: /triage"."""
    if re.match(r"[`*]* skill\b", after):
        return True
    return "skill" in before and bool(re.search(r"\bskill:?\W{1,4}$", before))


def is_indefinite(before: str) -> bool:
    """Whether a kind of skill is meant and not a particular one, as in "a `review` skill"."""
    determiner = (
        r"\b(?:an?(?: small| simple| separate| dedicated| custom)?|each|every|any|new(?: skill)?|named|called) \W*$"
    )
    return bool(re.search(determiner, before))


def is_disclaimed(before: str, after: str) -> bool:
    """Whether the line gives the name as an example, denies it, or calls it optional or planned."""
    return bool(re.search(_DISCLAIMER_BEFORE, before) or re.search(_DISCLAIMER_AFTER, after))


def is_called_a_predecessor(before: str) -> bool:
    return bool(re.search(_PREDECESSOR, before))


def successor_named(before: str, after: str) -> str | None:
    """The last name in "`/sort` / `/rank` -> `/order`". A clause with more arrows is a sequence."""
    arrow = "->|=>|→"
    match = re.match(rf"[`*]*{_REST_OF_A_SERIES} *(?:{arrow}) *[`*]*[/$]?([\w-]+(?::[\w-]+)?)", after)
    clause = before.rpartition(";")[2] + after.partition(";")[0]
    return match[1] if match and len(re.findall(arrow, clause)) == 1 else None


def lists_triggers(before: str) -> bool:
    """As "**Triggers**: `/sort`" does. A skill may answer to the name of one that it took over."""
    return bool(re.match(r"\W*triggers?\W*:", before))


def required_products(readme: str) -> list[str]:
    """The first word of each, in lower case, as in "Requires the [Acme Framework](https://…)"."""
    return re.findall(
        r"\b(?:requires|depends on|built on|extends)\W{1,4}(?:the )?\[([\w-]+)[^\]]*\]\(https?:", readme.lower()
    )


def plugins_to_install(readme: str) -> list[str]:
    """Each that is written with its marketplace, as in `office@acme-plugins`."""
    return re.findall(r"[` ]([a-z][\w-]{0,40})@[\w-]{0,40}(?:plugins|marketplace)", readme)


def words_beside(before: str, after: str) -> list[str]:
    """The word just before the name, and one in brackets just after it."""
    return re.findall(r"([A-Za-z][\w-]{0,40}) [`*]*/?$", before) + re.findall(r"^[`*]* \(([\w-]+)\)", after)


def tells_of_a_removal(before: str, after: str) -> bool:
    is_forbidden = re.search(r"\b(?:do not|don't|never) (?:use|invoke|run) (?:the )?[`*/]*$", before)
    is_replaced = re.match(r"[`*]* ?(?:->|=>|→) ?use [`*/]*[\w:-]+[`*]* instead\b", after)
    is_gone = re.match(rf"[`*]*{_REST_OF_A_SERIES}(?: skills?)? {_IS_GONE}", after)
    return bool(is_gone or is_forbidden or is_replaced) or is_called_a_predecessor(before)


def is_an_order(before: str) -> bool:
    """Whether the reader is sent there, by a link or by a verb outside a quotation."""
    if before.endswith("]("):
        return True
    if before.count('"') % 2 == 1:
        return False
    hands_over = re.search(r"\b(?:(?:off|over|delegate|route) to|handled by)(?: the)? \W*$", before)
    return bool(hands_over) or says_to_use_or_run(before) or says_to_read(before)


def speaks_of_a_removal(line: str) -> bool:
    return bool(re.search(r"\b(?:removed|retired|dropped|deleted|renamed|deprecated|replace[sd]|merged)\b", line))


def looks_back(passage: str, name: str) -> bool:
    """Whether a sentence with the name tells of something that is gone. "If files were deleted" does not."""
    gone = "removed|retired|dropped|deleted|renamed|replaced|merged|folded|absorbed|consolidated|superseded|archived"
    tells_of_it = rf"\b(?:was|were|been|now) (?:\w+ )?\W*(?:{gone})\b|{_OF_THE_PAST}"
    condition = r"\b(?:if|when|once|whether|after|until|unless|that)\b[^,;]*"
    sentences = (each for each in passage.split(". ") if name.lower() in each)
    return any(re.search(tells_of_it, re.sub(condition, "", each)) for each in sentences)


def gives_an_example(before: str) -> bool:
    """Whether the name is in a bracket of examples, as in "kebab-case (e.g., `sort-mail`)"."""
    return bool(re.search(_BRACKET_OF_EXAMPLES, before))


def denies_a_series(text: str, offset: int) -> bool:
    """Whether the name goes on from "There is no `/a`, `/b` or", which may have wrapped to another line."""
    return _is_in_a_series_after(r"\b(?:is|are)\sno\s", text, offset)


def ends_a_series_of_predecessors(text: str, offset: int) -> bool:
    """Whether the name goes on from "the former `a`, `b` and", which may have wrapped to another line."""
    return _is_in_a_series_after(r"\b(?:former|legacy|old|retired)\s+", text, offset)


def _is_in_a_series_after(lead: str, text: str, offset: int) -> bool:
    text_before = text[max(offset - 200, 0) : offset]
    return bool(re.search(rf"{lead}(?:`[^`]+`,?\s+(?:(?:or|nor|and|/)\s+)?)*`[/$]?\Z", text_before))


def titles_predecessors(title: str) -> bool:
    return bool(re.match(r"\W*(?:maps from|replaces|was|former(?:ly)?|old|legacy|previously)\b", title))


def speaks_of_routes(before: str, after: str) -> bool:
    """Whether a word such as "endpoint" or "folder" is near, which makes `/name` a URL or a path."""
    return bool(re.search(_ROUTE, f"{before[-80:]} {after[:40]}"))


def follows_the_task_tool(before: str) -> bool:
    """As in "Task tool (mail:clerk)", which names an agent or its prompt."""
    return before.endswith(("task tool (", "agent tool ("))


def follows_an_owner(before: str) -> bool:
    """Whether it is another tool's command, as in "Cursor's `/review`"."""
    return before.endswith(("'s `", "’s `"))


def follows_a_code_span(before: str) -> bool:
    """Whether a code span has just closed, so that a slash means "or", as in "`yes`/no"."""
    return before.endswith("`") and before.count("`") % 2 == 0


def opens_an_item(before: str) -> bool:
    """Whether the name is the first thing in a list item or a table row."""
    return bool(re.fullmatch(_LIST_MARKER + r"[`*]*", before))


def opens_an_item_in_markup(before: str) -> bool:
    """Whether the name is the first thing in a list item or a table row, as code or in bold."""
    return len(before) <= 16 and bool(re.fullmatch(_LIST_MARKER + r"[`*]+", before))
