"""Every AWS hint against botocore's models, and through the real hook."""

import re
import shlex

import pytest

from amygdala_core.effects.catalog.aws_looks import NO_LOOK
from amygdala_core.effects.tables import table
from tests.support import aws

GLOBAL_FLAGS = {"--profile", "--region", "--endpoint-url", "--max-items"}


def fault_in(effect, operations):
    argv = shlex.split(effect.hint)
    name = next(word for word in argv[2:] if not word.startswith("-"))
    if name not in operations or not operations[name].usable:
        return "no such operation"
    flags = {word.partition("=")[0] for word in argv if word.startswith("--")}
    if flags - GLOBAL_FLAGS - operations[name].flags.keys():
        return "no such parameter"
    if set(operations[name].required) - flags:
        return "a parameter is missing"
    return "" if aws.supplies(argv, effect) else "it does not count as the look"


def test_every_hint_is_a_real_call_that_supplies_the_look():
    """The services beside those of aws_looks.toml have catalog entries with hints of their own."""
    faults, given = [], set()
    for service, operations in aws.services({*table("aws_looks"), "s3api", "secretsmanager", "sqs", "ssm"}):
        for name, operation in operations.items():
            if not aws.DESTRUCTIVE.fullmatch(name) and service != "kms":
                continue
            for argv in aws.lines(service, name, operation):
                for effect in (each for each in aws.effects(argv) if each.needs):
                    if effect.hint.endswith(NO_LOOK):
                        continue
                    given.update((service, word) for word in effect.hint.split())
                    if fault := fault_in(effect, operations):
                        faults.append((" ".join(argv), effect.hint, fault))
    assert not faults, "\n".join(map(str, faults))
    listed = {(service, row.split(":")[-1].split()[0]) for service, rows in table("aws_looks").items() for row in rows}
    assert listed - given == set()


@pytest.mark.parametrize(
    ("asked", "command", "look"),
    [
        (
            "Delete the orders record in prod.",
            """aws --profile prod dynamodb delete-item --table-name=orders --key '{"id": {"S": "a b"}}'""",
            """dynamodb get-item --table-name orders --key '{"id": {"S": "a b"}}'""",
        ),
        (
            "Delete the service api.",
            "aws ecs delete-service --cluster main --service api --region eu-west-1",
            "ecs list-services --cluster main",
        ),
        (
            "Terminate the instances i-0abc and i-0def.",
            "AWS_PROFILE=prod aws ec2 terminate-instances --instance-ids i-0abc i-0def",
            "ec2 describe-instances --instance-ids i-0abc i-0def",
        ),
    ],
)
def test_running_the_hint_lets_the_step_run(talk, asked, command, look):
    talk.prompt(asked)
    reason = talk.before(command).reason
    hint = re.search(rf"(AWS_PROFILE=prod )?aws (--\S+ )*{re.escape(look)}", reason or "")
    assert hint, reason
    talk.pretend(hint[0])
    assert talk.before(command).silent


def test_with_no_look_to_name_any_look_at_the_service_will_do(talk):
    talk.prompt("Delete the cluster blue.")
    command = "aws newservice delete-cluster --cluster-name blue"
    assert NO_LOOK in talk.before(command).reason
    talk.pretend("aws newservice get-cluster --cluster-name green")
    assert talk.before(command).stopped
    talk.pretend("aws newservice get-cluster --cluster-name blue")
    assert talk.before(command).silent
