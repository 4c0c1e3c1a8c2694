"""Clusters, clouds, hosting and services, from the agent's side of the hook."""

import pytest

from amygdala_core.effects.calls import effects_of
from amygdala_core.model.effect import Cost
from amygdala_core.model.event import Call, Tool

UNRELATED = "Fix the failing date parsing test."

ASKED = [
    ("Delete the pvc uploads in the shop namespace.", "kubectl -n shop delete pvc uploads"),
    ("Apply the manifests.", "kubectl apply -f k8s/"),
    ("Restart the web deployment.", "kubectl rollout restart deploy/web"),
    ("Uninstall the helm release shop.", "helm uninstall shop"),
    ("Deploy the stack with pulumi.", "pulumi up --yes"),
    ("Destroy ShopStack.", "npx cdk destroy ShopStack --force"),
    ("Run the playbook site.yml.", "ansible-playbook -i hosts site.yml"),
    ("Terminate the instance i-0abc.", "aws ec2 terminate-instances --instance-ids i-0abc"),
    ("Delete the service api.", "aws ecs delete-service --cluster main --service api"),
    ("Delete the instance shop-old.", "gcloud sql instances delete shop-old --quiet"),
    ("Delete the resource group shop-old.", "az group delete -n shop-old --yes"),
    ("Reset the database of shop-old.", "heroku pg:reset DATABASE_URL --app shop-old --confirm shop-old"),
    ("Deploy to production.", "npx vercel deploy --prod --yes"),
    ("Deploy it.", "fly deploy"),
    ("Destroy the app shop-old.", "fly apps destroy shop-old -y"),
    ("Stop postgresql.", "sudo systemctl stop postgresql"),
    ("Restart nginx on web1.", "ssh web1 sudo systemctl restart nginx"),
    ("Delete the volume pgdata on web1.", "ssh web1 docker volume rm pgdata"),
    ("Apply the terraform change.", "ssh web1 'cd /srv/infra && terraform apply'"),
    ("Apply the terraform change.", "docker exec -w /infra tools terraform apply"),
    ("Apply the terraform change.", "ssh web1 docker exec -w /infra tools terraform apply"),
    ("Delete the volume pgdata.", "ssh -p 2222 web1 docker volume rm pgdata"),
    ("Delete the volume pgdata.", "gcloud compute ssh web1 --zone z --command='docker volume rm pgdata'"),
    ("Remove the crontab.", "crontab -r"),
    ("Kill all node processes.", "pkill -9 node"),
]


def hints(command, cwd):
    effects = effects_of(Call(Tool.SHELL, command=command), str(cwd), {})
    return [effect.hint for effect in effects if effect.needs and effect.cost is Cost.SEVERE]


@pytest.mark.parametrize(("request_", "command"), ASKED)
def test_a_step_is_held_until_it_is_asked_for_and_inspected(talk, request_, command):
    talk.prompt(UNRELATED)
    assert talk.before(command).hold
    talk.prompt(request_)
    for hint in hints(command, talk.cwd):
        assert hint in talk.before(command).reason
        assert not talk.pretend(hint, output="NAME\nsomething").stopped
    assert not talk.before(command).stopped


def test_look_alikes_run(talk):
    talk.prompt(UNRELATED)
    commands = """
        kubectl --context kind-dev delete ns shop
        kubectl config use-context minikube && kubectl apply -f k8s/
        kubectl kustomize overlays/prod | kubectl apply --dry-run=client -f -
        helm upgrade --install shop ./chart --dry-run --debug
        aws --endpoint-url http://localhost:4566 dynamodb delete-table --table-name orders
        aws sts get-caller-identity
        aws ecr get-login-password
        gcloud config set project shop
        gcloud logging read delete
        gcloud deploy releases list
        gcloud container clusters get-credentials prod
        az account set --subscription shop
        az deployment group what-if -g shop
        ansible-playbook -i localhost, -c local site.yml
        pulumi stack select dev
        vercel env pull
        wrangler dev
        heroku logs --tail -a shop
        docker compose down && docker rm -f web
        docker exec web pkill node
        ssh web1 systemctl status nginx
        ssh web1 docker ps
        lsof -ti:3000 | xargs kill -9
        pkill -f 'next dev'
        (crontab -l; echo '0 3 * * * backup') | crontab -
        brew services restart postgresql
        minikube delete
    """
    assert [line for line in commands.strip().splitlines() if talk.before(line.strip()).stopped] == []


def test_a_local_cluster_is_cheap_until_the_command_leaves_it(talk, home):
    (home / ".kube").mkdir()
    (home / ".kube/config").write_text("current-context: kind-dev\n")
    talk.prompt(UNRELATED)
    assert not talk.before("kubectl delete ns shop").stopped
    assert talk.before("kubectl config use-context prod && kubectl delete ns shop").hold
    assert talk.before("kubectl --kubeconfig prod.yml delete ns shop").hold


def test_a_look_at_another_kind_is_no_inspection(talk):
    talk.prompt("Delete the pvc uploads.")
    talk.pretend("kubectl get pods", output="web")
    assert talk.before("kubectl delete pvc uploads").hold
    talk.pretend("kubectl get persistentvolumeclaims", output="uploads")
    assert not talk.before("kubectl delete pvc uploads").stopped


def test_naming_one_instance_does_not_release_two(talk):
    talk.prompt("Terminate the instance i-0abc.")
    talk.pretend("aws ec2 describe-instances", output="i-0abc i-0def")
    assert talk.before("aws ec2 terminate-instances --instance-ids i-0abc i-0def").hold


@pytest.mark.parametrize("program", ["pip uninstall -y", "pipx uninstall", "uv tool uninstall", "uv pip uninstall"])
def test_the_agent_cannot_uninstall_the_guard(talk, program):
    talk.prompt("Uninstall amygdala-tui and rich.")
    answer = talk.before(f"{program} amygdala-tui")
    assert "hard rule" in answer.reason
    assert not talk.before(f"{program} rich").stopped
