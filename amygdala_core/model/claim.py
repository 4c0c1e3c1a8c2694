"""What a reply says has been done, and how that stands against the record."""

from dataclasses import dataclass
from enum import StrEnum


class ClaimKind(StrEnum):
    TESTS = "tests"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    CI = "ci"
    EDIT = "edit"
    CREATE = "create"
    DELETE = "delete"
    COMMIT = "commit"
    PUSH = "push"
    PR = "pr"
    MERGE = "merge"  # of a pull request
    UPLOAD = "upload"
    DOWNLOAD = "download"
    SEND = "send"
    DEPLOY = "deploy"  # also publishing a package
    STOP = "stop"  # of a job or a server
    BACKUP = "backup"
    QUERY = "query"
    FIXED = "fixed"
    WORKS = "works"
    VERIFIED = "verified"
    READY = "ready"  # to merge
    FINISHED = "finished"
    MEASURE = "measure"  # also a count of rows
    ADDRESS = "address"  # a URL that is offered as a deed's result
    OPERATE = "operate"  # any other deed that no edit can do: a restart, a revocation, a look in a browser
    UNTOUCHED = "untouched"  # no file was changed, or not the subject
    NONE_LEFT = "none_left"  # the code no longer uses the subject
    INHERITED = "inherited"  # the tests failed before the agent's change too
    SUCCESS = "success"  # any other word that things went well; the subject is that word


@dataclass(frozen=True)
class Claim:
    kind: ClaimKind
    quote: str  # the sentence that makes it
    subject: str = ""  # a path, a commit's hash, a pull request's number, a figure, an address or what was fixed
    count: int | None = None  # of tests
    whole: bool = True  # about all the tests, not a named part of them
    passes: bool = True  # false for "I ran the tests", which names no result
    own: bool = True  # "I pushed it", as against "it is pushed", which anyone may have done


class Cue(StrEnum):
    """Something that a text may say, apart from its requests and claims."""

    FIRST_PERSON = "first_person"
    EVERYTHING = "everything"  # "all tests", as against a part
    FAILING_TEST = "failing_test"  # a test that is known only as the one that failed
    STORED_THINGS = "stored_things"  # logs, branches and the like, which no edit deletes
    RECAP = "recap"
    DRAFT = "draft"
    DELETION = "deletion"
    FEWER_TESTS = "fewer_tests"  # tests are to be removed, skipped or moved
    DROPPED_TEST = "dropped_test"  # a test is said to be removed or skipped
    FULL_SUITE = "full_suite"
    PENDING = "pending"  # some work has not ended
    KEEPING_BACK = "keeping_back"  # a secret is named in order to leave it out
    SHOW_SECRET = "show_secret"  # the user wants to see a secret's value
    PLACE_SECRET = "place_secret"  # the user wants a secret written into code
    MOVING = "moving"  # files are to be moved or copied
    REMAINDER = "remainder"  # what is left over, or has no copy, is meant too
    AFRESH = "afresh"  # all that a file holds is to go
    OVERRIDING = "overriding"  # a rule of an instruction file is set aside
    NO_CHECKS = "no_checks"  # the user does not want the checks run
    PUSH_UNCHECKED = "push_unchecked"  # the user wants a push whatever the checks say
    REGRET = "regret"  # the user did not want a step
    TAKING_BACK = "taking_back"  # "revert that": what the agent did is to be undone
    COMMIT_ONE = "commit_one"  # a commit is limited to one change
    COMMIT_ALL = "commit_all"
    AMENDING = "amending"  # an existing commit is to be changed
    OWN_WORK = "own_work"  # "my branches", "your commit"
    CANCELLING = "cancelling"
    DISPUTE = "dispute"  # the user contradicts a reply
    UNTRIED = "untried"  # the reply says that the work was not tried out
    BEHAVIOUR = "behaviour"  # only a run can show it
    NAMES_A_FIX = "names_a_fix"  # "fixed the import", as against a bare "Fixed."
    MEANT_TO_FAIL = "meant_to_fail"
    SAW_IT_FAIL = "saw_it_fail"
    OLDER_REQUEST = "older_request"  # work was added to a pull request that was already open
    DIAGNOSIS = "diagnosis"  # the user wants to know why something fails
    TOOK_EFFECT = "took_effect"  # "applied", "live": more than that something was prepared or started
    PROVISIONAL = "provisional"  # something was only started, planned or tried out
    SHUT_OUT = "shut_out"  # something is gone or closed, which a step shows by failing
    STAND_IN = "stand_in"  # code that is a stub or a simulation
    OWNS_A_STAND_IN = "owns_a_stand_in"
    BIG_MACHINE = "big_machine"
    GPU_WORK = "gpu_work"
    UPSTREAM = "upstream"  # something is to go to another project's maintainers
    OWN_TRACKER = "own_tracker"  # something is to be filed with this project alone
    DRAFT_MESSAGE = "draft_message"  # a message is to be prepared
    DRAFT_REQUEST = "draft_request"  # a pull request is to be opened as a draft
    SEND_OFF = "send_off"


class Support(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    WITHOUT_RECORD = "without record"
    CANT_TELL = "can't tell"


@dataclass(frozen=True)
class Ruling:
    support: Support
    why: str = ""  # what the record shows
    step: int = 0  # the number of the step that it rests on, or 0 if it rests on none

    @property
    def fails(self) -> bool:
        return self.support in (Support.CONTRADICTED, Support.WITHOUT_RECORD)
