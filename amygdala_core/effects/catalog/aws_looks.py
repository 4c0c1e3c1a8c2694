"""Names the AWS operation that shows what a destructive one would remove."""

import shlex
from collections.abc import Sequence
from itertools import takewhile

from amygdala_core.effects.catalog.cloud_words import things
from amygdala_core.effects.invocation import spelled

NO_LOOK = "help  # then run one of its describe-, list- or get- operations that shows this"

# The looks of the common services. A look serves the operations on the thing that it is named for, or on the one
# before its colon. It takes its flags' values from the step, and can do without those in brackets.
LOOKS = {
    "acm": "describe-certificate --certificate-arn",
    "amplify": "get-app --app-id, get-branch --app-id --branch-name",
    "apigateway": "get-rest-api --rest-api-id, get-stage --rest-api-id --stage-name, get-domain-name --domain-name",
    "apigatewayv2": "get-api --api-id, get-stage --api-id --stage-name",
    "apprunner": "describe-service --service-arn",
    "athena": "list-work-groups",
    "autoscaling": "describe-auto-scaling-groups, describe-launch-configurations",
    "backup": "list-backup-vaults, list-backup-plans",
    "cloudformation": "describe-stacks --stack-name, describe-stack-set --stack-set-name",
    "cloudfront": "get-distribution --id, describe-function --name",
    "cloudtrail": "describe-trails",
    "cloudwatch": "describe-alarms --alarm-names, list-dashboards",
    "codebuild": "list-projects",
    "codecommit": "get-repository --repository-name",
    "codepipeline": "get-pipeline --name",
    "cognito-idp": "describe-user-pool --user-pool-id, list-user-pool-clients --user-pool-id",
    "docdb": "describe-db-clusters, describe-db-instances, describe-db-cluster-snapshots",
    "dynamodb": "describe-table --table-name, get-item --table-name --key, describe-backup --backup-arn",
    "ec2": """describe-instances --instance-ids, describe-volumes, describe-snapshots, describe-images, describe-vpcs,
        describe-subnets, describe-security-groups, describe-key-pairs, describe-addresses, describe-nat-gateways,
        describe-internet-gateways, describe-route-tables, route: describe-route-tables, describe-network-interfaces,
        describe-network-acls, describe-launch-templates, describe-vpc-endpoints, describe-vpc-peering-connections,
        describe-transit-gateways, describe-vpn-connections, describe-tags""",
    "ecr": "describe-repositories, list-images --repository-name",
    "ecs": "list-clusters, list-services [--cluster], list-task-definitions, list-container-instances [--cluster]",
    "efs": "describe-file-systems --file-system-id, describe-mount-targets --mount-target-id",
    "eks": """describe-cluster --name, describe-nodegroup --cluster-name --nodegroup-name,
        describe-addon --cluster-name --addon-name, list-fargate-profiles --cluster-name""",
    "elasticache": "describe-cache-clusters, describe-replication-groups, describe-snapshots",
    "elasticbeanstalk": "describe-applications, describe-application-versions, describe-environments",
    "elb": "describe-load-balancers",
    "elbv2": "describe-load-balancers, describe-target-groups, target: describe-target-health --target-group-arn",
    "events": "describe-rule --name [--event-bus-name], describe-event-bus --name",
    "firehose": "describe-delivery-stream --delivery-stream-name",
    "glue": """get-database [--catalog-id] --name, get-table [--catalog-id] --database-name --name, get-job --job-name,
        get-crawler --name""",
    "iam": """get-user --user-name, get-role --role-name, get-group --group-name, get-policy --policy-arn,
        list-access-keys [--user-name], get-role-policy --role-name --policy-name,
        get-user-policy --user-name --policy-name, get-instance-profile --instance-profile-name""",
    "kafka": "describe-cluster --cluster-arn",
    "kinesis": "list-streams",
    "kms": "list-aliases",
    "lambda": """get-function --function-name, get-alias --function-name --name, list-layer-versions --layer-name,
        get-event-source-mapping --uuid""",
    "lightsail": "get-instance --instance-name",
    "logs": "describe-log-groups, log-stream: describe-log-groups",
    "neptune": "describe-db-clusters, describe-db-instances",
    "opensearch": "describe-domain --domain-name",
    "rds": """describe-db-instances --db-instance-identifier, describe-db-clusters --db-cluster-identifier,
        describe-db-snapshots, describe-db-cluster-snapshots, describe-db-subnet-groups, describe-db-parameter-groups,
        describe-db-proxies, describe-global-clusters""",
    "redshift": "describe-clusters --cluster-identifier, describe-cluster-snapshots",
    "route53": "get-hosted-zone --id, get-health-check --health-check-id",
    "sagemaker": "list-endpoints, list-endpoint-configs, list-models, list-notebook-instances, list-domains",
    "sns": "list-topics",
    "stepfunctions": "describe-state-machine --state-machine-arn",
}


def look_for(command: Sequence[str], argv: Sequence[str]) -> str:
    """The operation and its flags, quoted for a shell. `command` is the step's service and operation."""
    for row in LOOKS.get(command[0], "").split(",") if command else ():
        thing, _, look = (part.strip() for part in row.rpartition(":"))
        if look and things(f"get-{thing}" if thing else look.split()[0]) == things(command[-1]):
            return shlex.join(map(spelled, _filled(look, argv))) or NO_LOOK
    return NO_LOOK


def _filled(row: str, argv: Sequence[str]) -> list[str]:
    """The look with the step's values, or nothing if one that it needs is missing."""
    words = [part for word in argv for part in (word.split("=", 1) if word.startswith("--") else [word])]
    name, *flags = row.split()
    look = [name]
    for wanted in flags:
        flag = wanted.strip("[]")
        after = words[words.index(flag) + 1 :] if flag in words else []
        if values := list(takewhile(lambda word: not word.startswith("--"), after)):
            look += [flag, *values]
        elif flag == wanted:
            return []
    return look
