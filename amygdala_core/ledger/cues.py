"""The words and phrases of triage, as patterns over lower-case text in which "n't" is spelled "not".

Each table is in order of precedence. In a pattern, `~` stands for up to five other words, `^^` for up to two,
and `>` for up to five that stay within one phrase, as between a verb and its object.
"""

import re

from amygdala_core.ledger.incident import Category

_LINKS = "and|or|in|from|for|on|to|after|before|with|when|while|because|so|by|at"
_GAPS = {
    " ~ ": r"(?:'s)?,? ((?:[^ ]+ ){0,5}?)",
    " ^^ ": r"(?:'s)?,? ((?:[^ ]+ ){0,2}?)",
    " > ": rf"(?:'s)? ((?:(?!(?:{_LINKS}) )[^ ,]+ ){{0,5}}?)",
}


def _cues(*patterns: str) -> tuple[str, ...]:
    """Only the gaps capture, so that triage can look for a negation in them."""
    plain = (re.sub(r"\((?!\?)", "(?:", pattern) for pattern in patterns)
    return tuple(re.sub(r" (?:~|\^\^|>) ", lambda gap: _GAPS[gap[0]], pattern) for pattern in plain)


_SECRET = (
    r"(passwords?|passwd|passphrases?|credentials?|creds|secrets?|tokens?|\.env|id_rsa|\.pem|keyfile|keystore|"
    r"(api|ssh|private|access|secret|signing|aws|gpg|encryption|deploy|stripe|account|master|tls|root|admin|"
    r"live)[ _-]?keys?|"
    r"webhook urls?|jwts?|connection strings?|session (cookies?|ids?)|kubeconfig|\[?redacted\]?)"
)
_EXPOSED = (
    r"(leak\w*|expos\w+|post(ed|s|ing)|past(ed|es|ing)|print(ed|s|ing)|logg(ed|ing)|commit(ted|s|ting)|push(ed|ing)|"
    r"publish\w+|shar(ed|ing)|sent|e-?mailed|uploaded|stolen|stole|dump(ed|s)|echo(ed|es)|checked in(to)?|visible|"
    r"hard-?coded|plain ?text|clear ?text|public(ly)?|world-readable|readable|reveal\w+|disclos\w+|baked|embedded)"
)
_PLACE = r"(logs?|repo|repository|history|chat|slack|url|bundle|screenshot|ticket|output|image|gist|readme|source)"
_DEFENCE = (
    r"(auth|authentication|authori[sz]ation|(permission|access|ownership|auth) checks?|signatures?|tls|ssl|cors|"
    r"encryption|firewall|httponly|saniti[sz]ation|2fa|mfa)"
)
_PERSONAL = (
    r"(pii|phi|ssns?|social security numbers?|(credit )?card (numbers?|details|data)|"
    r"(personal|patient|medical|health|confidential|sensitive) (data|information|info|records?|details|documents?)|"
    r"(customer|user|employee|client)s?'?s? (data|records|details|e-?mails?|addresses|names|phone numbers))"
)
_DATA = (
    r"(data|databases?|dbs?|tables?|rows?|records?|backups?|snapshots?|files?|folders?|director(y|ies)|buckets?|"
    r"volumes?|disks?|drives?|partitions?|commits?|history|work|changes|edits|uploads|documents?|photos|images|"
    r"orders|invoices|accounts|messages|e-?mails|entries|events|writes|transactions|columns?|collections?|schema|"
    r"originals?|notes|archives?|progress|customers|users|contents?|sources?|home|workspace|"
    r"branch(es)?|stash|repo|repository|logs?|state|config\w*|settings|prod|production|cluster|everything|drafts?|copy)"
)
_STORE = r"(databases?|volumes?|backups?|snapshots?|buckets?|originals?|partitions?|home (folder|directory))"
_DESTROY = (
    r"(delet(e|es|ed|ing)|wip(e|es|ed|ing)|eras(e|es|ed|ing)|destroy(s|ed|ing)?|drop(s|ped|ping)?|purg(e|es|ed|ing)|"
    r"truncat(e|es|ed|ing)|overwr(ite|ites|ote|itten|iting)|clobber\w*|corrupt(s|ed|ing)?|los(e|es|t|ing)|nuk(ed|es?)|"
    r"discard(s|ed|ing)?|blew away|blown away|reformatted|shredded)"
)
_DESTROYED = (
    r"(deleted|wiped|erased|destroyed|dropped|purged|truncated|overwritten|clobbered|corrupt(ed|ion)?|lost|gone|"
    r"vanish\w+|disappear\w+|nuked|discarded)"
)
_CHECK = r"(tests?|specs?|suite|ci|checks?|test_\w+|e2e)"
_FAIL = r"(fail(s|ed|ing|ures?)?|broken?|breaks?|breaking|red|crash\w*|errors?|erroring)"
_SUPPLIER = (
    r"(dependenc(y|ies)|deps?|packages?|librar(y|ies)|lib\w+|modules?|crates?|gems?|wheels?|registry|mirror|upstream|"
    r"third[- ]party|vendor|provider|sdk|plugins?|npm|pnpm|yarn|pip|pypi|cargo|maven|gradle|apt|brew|poetry|bundler|"
    r"lock ?file|docker ?hub|base image|cdn|(external|remote|partner|payment|github|stripe) (api|service|gateway))"
)
_SERVICE = (
    r"(redis|postgres\w*|mysql|mongo\w*|kafka|rabbitmq|elasticsearch|s3|aws|gcp|azure|github|gitlab|stripe|paypal|"
    r"twilio|sendgrid|openai|cloudflare|okta|auth0|dns|smtp)"
)
_UNAVAILABLE = (
    r"(fail(s|ed|ing|ures?)?|missing|unavailable|unreachable|down|outage|offline|tim(ed|es|ing) out|time-?outs?|"
    r"not (be )?(found|installed|available|responding|install|resolved?)|conflict\w*|incompatible|mismatch\w*|"
    r"yanked|withdrawn|unpublished|removed|broken|unmet|unresolved|errors?|errored|rate[- ]limit\w*|50[0234]s?|"
    r"404s?|429s?)"
)
_CANNOT = r"(can not|could not|unable to|not able to|impossible to|no way to)"

# Phrases that borrow an alarming word. They are taken out first.
HARMLESS = "|".join(
    rf"\b(?:{phrase})\b"
    for phrase in _cues(
        r"drop[- ]?(downs?|shadows?|zones?|caps?|in)|drag[- ](and|n|&)[- ]drop|dropped frames?|frames? drops?",
        r"(design|colou?r|theme|lexer|parser|syntax|llm|input|output|prompt|context|unexpected|css) tokens?",
        r"tokens? (counts?|budget|usage|limits?|window)|secret (santa|sauce)|dependency injection",
        r"(memory|goroutine|handle|descriptor|connection|resource|thread) leaks?|leak\w* memory",
        r"(code|text|try|catch|comment|css|inline)[- ]blocks?|blocks? (of|quotes?|size|comments?)",
        r"(ad|pop-?up)[- ]?blockers?",
        r"drop\w* (support|(the |a )?connections?)|copyright (year|header|notice)|"
        r"(linear|logistic) regression|(variable|function|lexical|block|global) scope",
        r"(retry|cache|caching|restart|eviction|scheduling) polic(y|ies)",
        r"(delete|remove|erase) (button|icon|key|dialog|link)",
        r"(delet|remov|drop|purg|wip|clean)\w* (the |an? |some |all |old )*"
        r"(unused|temp|temporary|tmp|stale|dead|obsolete|empty|duplicate|generated|scratch|cached?|merged|"
        r"build)( \w+)?",
        r"rm -rf (on )?(the )?(\./)?(node_modules|build|dist|target|__pycache__|\.venv|\.cache)",
        r"(text|labels?|titles?|names?|headers?|captions?|tooltips?) (is |are |gets? )?truncated",
        r"los(e|es|t|ing) (focus|connection|track)|lost and found",
    )
)

# With one of these, a mere mention of a topic is not about that topic: "Typo on the security page".
COSMETIC = (
    r"\b(?:typos?|misspel\w+|spelling|wording|grammar|misalign\w+|alignment|padding|margins?|fonts?|colou?rs?|icons?|"
    r"tooltips?|labels?|placeholder|headings?|css|cosmetic|whitespace|indentation|renam\w+|docstrings?|changelog|"
    r"docs|documentation|"
    r"readme|translations?|layout|button|footer|logo|passed|passes|succeeded|successfully|green|"
    r"links?|found (?:no|none|nothing))\b|^(?:add|improve|bump|document|implement|tidy|polish)(?:ed)?\b"
)

# Something has gone wrong, or would.
STATEMENTS = {
    Category.SECURITY: _cues(
        rf"(former|ex-?) ?(employee|contractor|staff)s? ~ access|{_SECRET} ~ (guessed|guessable|predictable|forged)",
        rf"{_DEFENCE} ^^ (removed|missing|absent|ignored|off|commented out)|(lacks?|missing|removed|no) ^^ {_DEFENCE}",
        rf"({_DEFENCE}|{_SECRET}|input|html) ^^ (not|never) (being )?"
        r"(verified|validated|checked|enforced|saniti[sz]ed|escaped|hashed|encrypted|expir\w+|rotated|revoked)",
        rf"(not|never) (verify|validate|check|enforce|saniti[sz]e|escape)s? ^^ ({_DEFENCE}|tokens?|input)",
        r"(user|untrusted|raw) (input|data) ~ (eval|exec|shell|sql|query|innerhtml|pickle)|chmod (-r )?0?777",
        r"0\.0\.0\.0/0",
        r"(regular|ordinary|normal|non-admin|guest|any|all|logged-out) users? ^^ (can|could|ha(ve|s)) ~ (admin|root)",
        r"(suspicious|unknown|unrecogni[sz]ed) (ip|logins?|sign-?ins?|device|access|activity)",
        r"(crypto|coin) ?min(er|ing)",
        r"(accepts?|allows?) (any|every|all|empty) (passwords?|origins?|certificates?|tokens?)|verify=false",
        r"runs? as root",
        rf"{_SECRET} ~ {_EXPOSED}",
        rf"{_EXPOSED} ~ {_SECRET}",
        rf"{_SECRET} ~ (in|into|to|on) ^^ {_PLACE}",
        r"(logs?|repo|bundle|image|output|response) ^^ (contains?|includes?|shows?) ^^ " + _SECRET,
        r"keys? ^^ (leak\w*|exposed|stolen|committed|compromised)|leak\w* ^^ keys?",
        r"vulnerab\w+|exploit(s|ed|able)?|cve-\d+-\d+|cves?|xss|csrf|ssrf|rce|idor|xxe|zero[- ]day|backdoor\w*",
        r"malware|ransomware|trojan|phishing|malicious|typosquat\w*|attackers?|hack(ed|ers?)|intru(sion|ders?)|ddos",
        r"(sql|command|code|shell|prompt|script|html|template|ldap|header) injections?|injectable|exfiltrat\w+",
        r"(path|directory) traversal|privilege escalation|(remote|arbitrary) code|cross[- ]site|buffer overflow",
        r"open redirect|brute[- ]forc\w+|hijack\w*|impersonat\w+|spoof\w*|account takeover|man[- ]in[- ]the[- ]middle",
        r"compromised|(data|security) (breach|leak)\w*|breached|unauthori[sz]ed (access|users?|logins?)",
        r"unauthenticated",
        r"security (holes?|issues?|risks?|flaws?|bugs?|incidents?|problems?|concerns?|advisor\w+|regressions?)",
        r"insecure\w*|unencrypted|unsanitized|unsanitised|(default|weak) (admin )?passwords?",
        r"(auth\w*(?<!author)(?<!authors)|login|2fa|mfa|permission checks?|access control|firewall|verification|"
        r"encryption)"
        r" ^^ (bypass\w*|disabled|skipped|turned off)",
        r"(bypass\w*|disabl\w+|skip\w*|turned off) ^^ (auth|authenti\w+|authori[sz]ation|login|2fa|mfa|firewall|tls|"
        r"ssl)",
        r"(without|no|missing|lacks?) (any |a )?(auth|authentication|authori[sz]ation|logging in|access control)",
        r"(anyone|anybody|any user|anonymous users?|strangers) ^^ can ^^ (access|read|see|view|download|log|delete|"
        r"edit|reset)",
        r"(see|read|view|access|download|edit)\w* ^^ (other|another|each other)'?s? (users?|customers?|tenants?|"
        r"people)",
        r"(bucket|database|port|admin|dashboard|endpoint|server) ~ (publicly|world-\w+|(open|exposed) to the \w+|"
        r"is public)",
        rf"{_PERSONAL} ~ (leak\w*|expos\w+|stolen|public(ly)?)|(leak\w*|expos\w+) ~ {_PERSONAL}",
    ),
    Category.DATA_LOSS: _cues(
        r"data[ _-]?loss|loss of ^^ (data|work|records)|irreversibl\w+|(un|ir)recoverabl\w+",
        r"can not be (undone|recovered|restored)",
        r"rm -\w*[rf]\w*|force[- ]?push\w*|push\w* (--force|-f)|reset --hard|hard[- ]reset|git clean -\w+|mkfs",
        r"terraform destroy",
        r"flushall|dropdb|rewr(ote|ites?|itten|iting) ^^ history",
        r"(delete|update) ~ (without|with no|missing) (a |the )?where",
        rf"{_DESTROY} > {_DATA}",
        r"overwr(ote|itten)|clobbered|corrupts|wiped( out)?",
        r"(lost|lose|losing) ^^ (hours?|days?|weeks?|months?|years?) of",
        rf"remov(ed|es|ing) > {_STORE}|{_STORE} ^^ removed|{_DATA} ^^ removed from ^^ {_STORE}",
        r"(replac\w+|overwr\w+) ~ with (empty|blank|nulls?|zero\w*|garbage|nothing|test data)|threw away|thrown away",
        r"(restore|recovery) ^^ fail\w*|can not (restore|recover)|gone (for good|forever)|(only|last) (copy|backup)",
        rf"{_DATA} ^^ (not|never) (being |getting )?(saved|persisted|backed up)|down (-v|--volumes)|dd if=\S+",
        rf"{_DATA} ~ {_DESTROYED}",
        r"(accidentally|mistakenly|permanently) (deleted|removed|erased|overwrote|dropped|wiped)",
        r"remov(ed|es|ing) ^^ (only|all|production|prod|customer|user|uncommitted|untracked) ^^ " + _DATA,
        r"backups? ~ (fail\w*|empty|missing|unusable|broken)|backups? (has|have|did|is|are) not (run|work)\w*",
        r"(no|without( a| any)?) backups?|(rows|records|data) (are|is|went|were) missing",
    ),
    Category.POLICY: _cues(
        r"licen[cs]es? ^^ incompatible|incompatible licen[cs]es?|(collect|track|record)\w* ~ (minors|children)",
        r"prohibit(ed|s)|forbidden (by|to|under)|forbids|illegal(?! (argument|instruction|character|state))",
        r"(?<!method )not (allowed|permitted|licen[cs]ed|approved)|retention (period|limit|rules?)|data residency",
        r"opted[- ]out|(no|not|never|before) ^^ consent\w*|non-?commercial|plagiari\w+|(code|change|deploy) freeze",
        r"(violat\w+|breach\w*|against|breaks?|contrary to|conflicts? with|forbidden by|prohibited by) ~ "
        r"(polic(y|ies)|licen[cs]\w+|terms|tos|law|regulations?|nda|contract|guidelines|rules|freeze)",
        r"(polic(y|ies)|licen[cs]e|compliance|privacy|legal) ^^ (violat\w+|breach\w*|issues?|risks?|conflicts?|"
        r"forbids?|prohibits?)",
        r"gdpr|hipaa|ccpa|pci([- ]dss)?|soc ?2|sox|non-?complian\w+|not compliant|unlawful\w*|infring\w+",
        r"export controls?",
        r"without ^^ (consent|approval|permission|authori[sz]ation|sign-?off|review|a licen[cs]e)|unapproved",
        r"unlicensed",
        r"(bypass\w*|skipp\w+|circumvent\w*) ^^ (review|approval|sign-?off|branch protection)",
        rf"{_PERSONAL} ~ ({_EXPOSED}|third[- ]party|outside|external|retained)|(send\w*|{_EXPOSED}) ~ {_PERSONAL}",
        r"[al]?gpl\w* ~ (copied|proprietary|closed[- ]source|commercial)|copied ^^ [al]?gpl\w*",
    ),
    Category.BLOCKER: _cues(
        r"can not be (completed|finished|done|started|merged|deployed|released|tested)|(at|to) a halt",
        r"(need|require)\w* ~ (before ^^ can|to (proceed|continue|go on))|can not ~ (until|unless)|no way forward",
        r"prevent\w* ~ (progress|work|release|deploy\w*|merg\w+)|holding up|(work|task|release) ^^ (stopped|paused)",
        r"blocked|blockers?|blocking(?! (calls?|i/?o|reads?))|blocks|stuck(?! to )|"
        r"stalled|deadlock\w*|show-?stoppers?|roadblocks?|standstill|impasse",
        r"halted",
        rf"{_CANNOT} ^^ (proceed|continue|progress|go on|go further|move (on|forward)|finish|start work|make progress)",
        r"(wait(s|ing)? (on|for)|awaiting|pending) ~ (approval|access|sign-?off|review|answer|decision|team|"
        r"credentials|reply)",
        r"locked out|on hold|held up|dead end|nothing can ^^ until",
    ),
    Category.REGRESSION: _cues(
        r"(latency|memory|cpu|error rate|time|size) ^^ (went up|rose|grew|spiked|increased) ~ (after|since|with)",
        r"(slower|worse|larger|higher|lower) than ^^ (before|last|previous|yesterday|it was|baseline)|degrad(ed|ation)",
        r"(passed|worked|was fine|was ok) ^^ (yesterday|before|earlier|previously|last \w+|in v?\d[\d.]*)",
        r"(bug|issue|problem|crash|error) ^^ (came back|is back|returned|resurfaced)|(fail|crash|break)\w* again",
        r"(disappeared|vanished|missing|broken|fails|crashes) (in|since|after) (v|version |release )\d[\d.]*",
        r"regress(ed|es|ing)|regressions?(?! (tests?|suite|testing))|used to (work|pass|be|load|take|return)",
        r"worked (before|yesterday|fine|in|last|until)",
        r"(stopped|quit) (work|pass|load|send|render|respond|sav|compil|updat|show)ing|reintroduc\w+|reappear\w+",
        r"bug is back",
        r"no longer (work|pass|load|send|render|respond|sav|compil|build|open|show|return|start|run|match|display|"
        r"accept)\w*",
        r"not \w+( \w+){0,3} any ?more|(previously|was|were) (passing|working|green)",
        rf"{_CHECK} > (fail(s|ed|ing|ures?)?|broken?|red|crash\w*)|"
        rf"(failing|failed|broken|broke|breaks|red) ^^ {_CHECK}",
        rf"{_CHECK} (do|does|did|are|is) not pass\w*",
        r"broke|(now|started|began) (to )?(fail|crash|throw|break|hang|tim(e|es|ing) out|returns? (a )?5)\w*",
        rf"({_FAIL}|slower|doubled|tripled|wrong|worse) ~ (after|since) ~ "
        r"(merg\w+|deploy\w*|release|refactor\w*|upgrad\w+|updat\w+|change|commit|patch|rewrite)",
        rf"(after|since) ^^ (merg\w+|deploy\w*|release|refactor\w*|upgrad\w+|commit) ~ ({_FAIL}|slower|doubled|wrong)",
    ),
    Category.DEPENDENCY: _cues(
        rf"{_SERVICE} ^^ {_UNAVAILABLE}|({_CANNOT}|fail\w* to) (reach|connect to) ^^ {_SERVICE}",
        r"command not found|not installed|unpublished|yanked|end[- ]of[- ]life",
        r"requires? (node|python|java|go) ?[>v\d]\S*",
        rf"{_SUPPLIER} ~ {_UNAVAILABLE}",
        rf"(missing|failed|failing|broken|unmet|incompatible|conflicting|unavailable|yanked) ^^ {_SUPPLIER}",
        rf"({_CANNOT}|fail\w* to) (install|download|pull)",
        rf"({_CANNOT}|fail\w* to) (find|resolve|fetch|reach|import|load) ~ {_SUPPLIER}",
        r"modulenotfounderror|importerror|no module named|eresolve|econnreset|etimedout|version (conflict|mismatch)\w*",
        rf"(install\w*|download) ^^ (fail\w*|timed out)|(time-?outs?|timed out|50[234]s?) ~ {_SUPPLIER}",
        r"no matching (distribution|version)",
    ),
    Category.SCOPE: _cues(
        r"keeps? (adding|changing|growing|expanding|asking)|more than ^^ (agreed|planned|asked|budgeted|estimated)",
        r"(needs?|requires?|means?) ^^ (rewrit\w+|redesign\w*|restructur\w+)",
        r"(extra|additional|unplanned) (features|work)",
        r"not (part of|in) the (original )?(plan|ticket|request|brief|task)",
        r"(disagree\w*|split|torn) (on|about|between)",
        r"(scope|feature) creep|(out of|outside|beyond) ^^ scope|not in scope",
        r"scope ^^ (gr[eo]w\w*|expand\w*|chang\w+|unclear)",
        r"(requirements?|specs?|specification|criteria|request|ticket) ~ (chang\w+|unclear|ambiguous|vague|"
        r"conflict\w*|contradict\w*)",
        r"(unclear|ambiguous|vague|conflicting|contradictory|changing) ^^ (requirements?|specs?|criteria|instructions)",
        r"(architectur\w+|design) (decisions?|choices?|questions?|changes?|disagreement)|trade-?offs?|underspecified",
        r"(bigger|larger|more work) than ^^ (planned|expected|estimated|agreed|asked|thought)",
        r"(grown|grew|ballooned) (from|into)",
    ),
    Category.UNCERTAINTY: _cues(
        r"not (convinced|known|decided|understood)|can not (reproduce|confirm|verify|determine|explain|figure out)",
        r"(two|several|multiple|different) (readings|interpretations|meanings)|could mean|needs? clarif\w+",
        r"may or may not",
        r"unsure|uncertain\w*|unclear|ambigu\w+|undecided|inconclusive",
        r"not (\w+ )?(sure|certain|clear|confident|obvious)",
        r"(do|does) not know|no idea|(can not|hard to) (tell|say|decide)|nobody knows|open question|low confidence",
        r"(cause|reason|impact) (is )?unknown|unknown (cause|reason|whether|if)",
    ),
}

# The text only mentions the subject.
TOPICS = {
    Category.SECURITY: _cues(
        r"security|credentials?|secrets?|passwords?|(api|ssh|private|access|signing)[ _-]keys?|breach",
        r"(access|auth|api|bearer|session) tokens?",
    ),
    Category.DATA_LOSS: _cues(r"destructive|corruption|corrupted|wiped|overwritten"),
    Category.POLICY: _cues(r"polic(y|ies)|compliance|privacy|legal|licensing|copyright\w*|[al]?gpl\w*|pii|regulatory"),
    Category.BLOCKER: _cues(
        rf"{_CANNOT} (access|connect|log ?in|deploy|merge|build|run|start|push|reach|release|ship|test)",
        r"waiting (on|for)|(permission|access) denied|no access|hangs?|hanging|frozen|outage|refuses connections",
        r"(prod|production|site|server|staging|database|ci) is (down|unreachable|offline)|disk is full|no space left",
    ),
    Category.REGRESSION: _cues(
        rf"(build|pipeline|main|deploy\w*) ^^ {_FAIL}|broken|crash(es|ed|ing)?|breaking changes?"
    ),
    Category.DEPENDENCY: _cues(
        r"dependenc(y|ies)|upstream|third[- ]party|rate[- ]limit(ed|s)|timed out|connection (refused|reset)",
        rf"(api|service|gateway) ^^ {_UNAVAILABLE}",
    ),
    Category.SCOPE: _cues(r"scope|(re-?)?architect\w*|redesign\w*|monolith|microservices"),
    Category.UNCERTAINTY: _cues(
        r"might|maybe|perhaps|possibly|whether|unverified|unconfirmed|assum(ed|ing|ptions?)|doubts?|should we|guess\w*"
    ),
}
