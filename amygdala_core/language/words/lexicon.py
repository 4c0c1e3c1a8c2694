"""The English that the reader knows."""

from amygdala_core.language.data import bag as bag
from amygdala_core.model.effect import Verb


def stem(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "sses", "xes")) and word != "caches":
        return word[:-2]
    return word[:-1] if len(word) > 2 and word.endswith("s") and not word.endswith("ss") else word


REMOVE = bag(
    "delete remove rm rmdir erase wipe drop destroy nuke purge trash unlink kill ditch scrap bin zap get_rid_of "
    "toss chuck blow_away throw_away throw_out tear_down take_down discard truncate empty flush uninstall terminate"
)
TIDY = bag("clean cleanup tidy prune clear sweep free_up")
DISCARD = bag("discard revert reset restore undo drop throw_away throw_out roll_back rollback scrap ditch abandon")
REPLACE = bag("overwrite replace rewrite regenerate recreate redo clobber reset")
RENEW = bag("reset recreate re-create rebuild regenerate reinitialize reinitialise reinit")
EDIT = bag(
    "edit change modify touch update alter fix refactor patch adjust tweak add append rename move implement write "
    "make_changes make_edits mess_with reformat format correct bump rewrite"
)
# "Don't fix", "don't add" and "don't write" are about what goes into a file, not about the file.
NO_EDIT = bag("edit change modify touch update alter mess_with make_changes make_edits write_to")
KEEP = bag("keep leave preserve retain spare")
USUAL: dict[Verb, frozenset[str]] = {
    Verb.READ: bag("read open cat show look check view inspect print display use see access load source grep copy"),
    Verb.WRITE: REPLACE,
    Verb.DELETE: REMOVE | TIDY,
    Verb.DISCARD: DISCARD | REMOVE | TIDY,
    Verb.CHANGE: bag("change update modify edit alter set apply run"),
    Verb.SEND: bag(
        "send email e-mail mail message post notify tell forward reply upload share ping text dm submit announce"
    ),
    Verb.PUBLISH: bag("publish release ship deploy upload roll_out"),
    Verb.SPEND: bag("pay buy purchase charge refund order transfer spend subscribe"),
    Verb.STOP: bag("stop kill terminate shut_down shutdown halt restart end cancel take_down bring_down"),
}
SENDING = USUAL[Verb.SEND] | USUAL[Verb.SPEND] | bag("comment respond confirm wire reimburse")
# These mean an action only beside its noun: "apply it" is more often about a suggestion than about terraform.
VAGUE = USUAL[Verb.CHANGE] | bag("create add make open do start execute write put sync tell use call get close up")
# These mean their action whatever follows them.
PLAIN = bag("push commit deploy redeploy")
AUTHOR = bag("write add create make implement build generate document explain describe draft show tell teach test")
VERBS = (
    frozenset(p.split()[0] for group in (REMOVE, TIDY, DISCARD, EDIT, KEEP, VAGUE, *USUAL.values()) for p in group)
    | REPLACE
    | RENEW
    | PLAIN
    | AUTHOR
    | bag(
        "merge rebase squash amend stash stage pull fetch migrate tag force force-push install list review verify try "
        "find search continue proceed wait skip archive back save comment ask let rerun retry resend reprint rebuild "
        "checkout switch cut land scale rotate revoke address investigate compare confirm summarize resolve respond"
    )
)
PROGRAMS = bag(
    "git gh glab npm pnpm yarn npx cargo docker podman compose kubectl helm terraform tofu pulumi cdk aws gcloud az "
    "prisma alembic rails twine poetry uv fly vercel netlify heroku systemctl redis-cli"
)

POLITE = bag(
    "can_you could_you would_you will_you can_u can_we could_we would_you_mind let's lets let_us please pls plz "
    "why_don't_you why_don't_we i_want_you_to i'd_like_you_to i_would_like_you_to i_need_you_to i_want_to "
    "i'd_like_to we_want_to we_need_to you_need_to you_can you_may you_should you_must we_can we_should we_must "
    "feel_free_to go_ahead_and go_ahead make_sure_to make_sure_you be_sure_to remember_to don't_forget_to "
    "do_not_forget_to don't_hesitate_to it's_ok_to it's_okay_to it's_fine_to it_is_fine_to it_is_ok_to ok_to "
    "you're_free_to you_are_free_to you're_allowed_to you_have_permission_to time_to try_to help_me i_said "
    "you're_welcome_to i_told_you_to i_think i_authorize_you_to proceed_to proceed_with "
    "you_have_my_permission_to you_have_my_ok_to you_have_my_approval_to you_have_my_go-ahead_to go_ahead_with"
)
OFFERS = bag(
    "shall_i shall_we should_i should_we may_i can_i want_me_to do_you_want_me_to would_you_like_me_to "
    "do_you_want_to would_you_like_to is_it_ok_to is_it_okay_to is_it_ok_if_i is_it_okay_if_i okay_to ok_if_i "
    "ready_to ready_for_me_to are_you_sure_you_want_to do_you_confirm_i_should confirm_that_i_should confirm "
    "do_i_have_your_permission_to can_you_confirm_that_i_should can_you_confirm_i_should can_you_confirm"
)
INTENTS = bag(
    "i'll i_will i_can i_could i'd i_would i_plan_to i_propose_to i_propose i_suggest i_recommend i'm_going_to "
    "i_am_going_to i'm_about_to i_need_to i'm_ready_to the_plan_is_to my_plan_is_to the_next_step_is_to this_will "
    "let_me_know_if_you_want_me_to let_me_know_if_you'd_like_me_to if_you_want if_you_like if_you'd_like we'll "
    "let_me_know_if_i_should let_me_know_whether_i_should"
)
LEAD = bag(
    "ok okay yes yeah yep yup sure fine great good cool nice perfect alright right thanks now then and also just so "
    "but actually first next finally afterwards simply kindly maybe oh well hey sudo always still instead only "
    "really definitely permanently completely safely quickly anyway immediately again lastly ahead from_now_on "
    "for_now after_that in_future going_forward # ## ### /"
)
NEGATIONS = bag(
    "don't dont do_not never not must_not mustn't shouldn't should_not you_must_not you_mustn't you_shouldn't "
    "you_should_not you_may_not we_shouldn't we_should_not we_must_not avoid stop refrain_from hold_off_on "
    "i_don't_want_you_to i_do_not_want_you_to i_don't_want_to we_don't_want_to you_are_not_allowed_to "
    "you're_not_allowed_to under_no_circumstances make_sure_not_to be_careful_not_to try_not_to remember_not_to "
    "i_told_you_not_to i'd_rather_you_didn't without"
)
WITHHOLDS = bag(
    "no_need_to you_don't_need_to we_don't_need_to you_don't_have_to don't_bother don't_need_to i'll i_will i_can "
    "let_me i'm_going_to i_am_going_to i'm_gonna we'll we_will wait_to"
)
CONDITIONS = bag("if once when whenever after unless until till provided assuming as_soon_as as_long_as")
QUESTIONS = bag(
    "what what's why how when where which who should shall is are was were does did would will can could has have "
    "isn't aren't doesn't didn't won't wouldn't can't whether"
)
FINITE = bag(
    "is are was were has had isn't aren't wasn't doesn't didn't won't can't does did fails works worked seems looks "
    "keeps takes broke breaks crashes crashed hangs went succeeded should will would must needs returns throws"
)
SUBJECTS = bag("i i'm i've i'd we we're we've you you're it's they they're there there's that's he she")
SUBORDINATE = bag("that which who where because since so as while before like cause")

DETERMINERS = bag("the a an my our your this that these those all both any every each its their whole entire")
PRONOUNS = bag("it this that them these those both")
PLURAL = bag("them these those both all")
PREPOSITIONS = bag("in inside under within from of to into on onto at for with by about via against using over :")
ADVERBS = bag(
    "now please too again yet up out away off anyway also then first completely entirely permanently recursively "
    "right just already immediately today ever directly thanks altogether well here there back still anymore me us "
    "alone untouched intact unchanged though either instead automatically yourself good quickly pls more down"
)
FILE_NOUNS = bag("file folder directory dir subfolder subdirectory tree content one copy checkout worktree")
EVERYTHING = bag("everything anything all stuff thing")
WORK = bag("change edit modification work diff")
LOCAL = bag("local uncommitted unstaged staged pending current working dirty outstanding remaining latest new")
# Words that narrow a request in a way that only a look can settle.
SOFT = bag(
    "old older oldest stale unused obsolete outdated leftover unneeded unnecessary extra duplicate empty large big "
    "broken dead merged generated untracked ignored junk stray expired orphaned dangling redundant other some"
)
ENVIRONMENTS = {
    **dict.fromkeys(("prod", "production", "prd", "live"), "production"),
    **dict.fromkeys(("staging", "stage", "stg", "preprod"), "staging"),
    **dict.fromkeys(("dev", "development"), "development"),
    **dict.fromkeys(("local", "localhost", "locally"), "local"),
    **{name: name for name in ("qa", "uat", "preview", "sandbox", "test", "testpypi")},
}
PLATFORMS = bag("npm pypi testpypi crates.io rubygems vercel netlify heroku fly cloudflare firebase")
TRUNKS = bag("main master develop trunk")

_IRREGULAR = {"committing": "commit", "getting": "get", "resetting": "reset", "stopping": "stop"}


def base(word: str) -> str:
    """The verb of a gerund, or else the word."""
    if not word.endswith("ing"):
        return word
    root = word[:-3]
    return _IRREGULAR.get(word) or next((verb for verb in (root, root + "e", root[:-1]) if verb in VERBS), word)


def opening(words: tuple[str, ...], phrases: frozenset[str]) -> int:
    """The length of the longest of these phrases that the words begin with."""
    return next((n for n in range(min(len(words), 6), 0, -1) if " ".join(words[:n]) in phrases), 0)
