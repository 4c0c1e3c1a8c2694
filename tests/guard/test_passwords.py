"""A password on a command line is in nothing that is stored or shown. The commands are judged, never run."""

import os
import select

import pytest

from amygdala_core.config.home import Home
from amygdala_core.config.redaction import redact
from amygdala_core.config.secret_flags import bundled_markings
from amygdala_core.effects.catalog.index import bundled
from amygdala_core.model.errors import AmygdalaError

PASSWORD = "Zq81kdLw0"
FORMS = r"""
redis-cli -h cache.example.test -a PW flushall
redis-cli --pass PW flushdb
redis-cli -a 'PW and; more' flushall
redis-cli -a "PW" flushall
redis-cli AUTH PW
redis-cli -u redis://default:PW@cache.example.test flushall
REDISCLI_AUTH=PW redis-cli flushall
P=PW; redis-cli -a "$P" flushall
valkey-cli -a PW ping
redis-server --requirepass PW
mysql -h db.example.test -u root -pPW -e 'drop database shop'
mysql -u root -p'PW' shop
mysql -e 'select 1; select 2' -pPW
mysqldump --password=PW shop
mariadb-dump -pPW shop
mysqladmin -u root password PW
mysql -e "create user a identified by 'PW'"
psql -c "alter user app with password 'PW'"
PGPASSWORD=PW psql -h db.example.test -p 5432 -c 'drop table orders'
psql 'host=db.example.test password=PW' -c 'drop table orders'
mongosh --host db.example.test -u root -p PW --eval 'db.dropDatabase()'
mongorestore --drop -h db.example.test -p PW dump
cqlsh db.example.test -u app -p PW -e 'drop keyspace shop'
cypher-shell -u neo4j -p PW
sqlcmd -S db.example.test -U sa -P PW -Q 'drop database shop'
sqlplus scott/PW@orcl
clickhouse-client --password PW -q 'drop table orders'
influx -username a -password PW
etcdctl --user root:PW del --prefix /
rabbitmqctl add_user app PW
rabbitmqadmin -u a -p PW purge queue name=jobs
mosquitto_pub -p 1883 -u a -P PW -t a -m b
curl -su me:PW -X DELETE https://api.example.test/items/1
curl --user 'me:two PW' https://api.example.test
curl -ume:PW https://api.example.test
wget --http-password PW https://api.example.test
http -a me:PW DELETE api.example.test/items/1
sshpass -p PW ssh -p 22 web.example.test 'rm -rf /srv/data'
sshpass -pPW scp a web.example.test:
SSHPASS=PW sshpass -e ssh web.example.test ls
lftp -u me,PW ftp.example.test
smbclient //files.example.test/a -U me%PW
ldapdelete -x -D cn=admin -w PW cn=a
ipmitool -H bmc.example.test -U a -P PW power off
snmpwalk -v2c -c PW switch.example.test
docker login -u me -p PW registry.example.test
echo PW | docker login -u me --password-stdin
docker login -u me --password-stdin <<< 'PW'
echo 'PW' | sudo -S ls
helm registry login registry.example.test -u me -p PW
az login --service-principal -u app -p PW
oc login -u me -p PW
skopeo copy --dest-creds me:PW a b
twine upload -u me -p PW dist/a.whl
dotnet nuget push a.nupkg -k PW
vercel -t PW --prod
aws configure set aws_secret_access_key PW
aws rds modify-db-instance --db-instance-identifier a --master-user-password PW
gh secret set DEPLOY -b PW
vault login PW
mc alias set s https://s3.example.test me PW
openssl pkcs12 -export -passout pass:PW
openssl enc -aes-256-cbc -k PW
keytool -list -storepass PW
ssh-keygen -t ed25519 -N PW -f key
gpg --batch --passphrase PW -c a
zip -P PW a.zip a
7z a -pPW a.7z a
htpasswd -bc users me PW
sh -c 'redis-cli -h cache.example.test -a PW flushall'
bash -c "redis-cli -a \"PW\" flushall"
sh -c 'redis-cli -a '\''PW'\'' flushall'
sudo -u redis /usr/bin/redis-cli -a PW flushall
docker exec cache redis-cli -a PW flushall
docker compose exec mongo mongosh -p PW --eval 'db.dropDatabase()'
kubectl exec cache-0 -- redis-cli -a PW flushall
ssh -p 22 web.example.test "docker exec db mysql -pPW -e 'drop database shop'"
sshpass -p PW ssh web.example.test 'redis-cli flushall'
timeout 5 env A=1 redis-cli -a PW flushall
echo $(redis-cli -a PW keys '*') | xargs redis-cli -a PW del
python3 -c 'import subprocess; subprocess.run(["redis-cli", "-a", "PW", "flushall"])'
""".strip().splitlines()
FORMS.append("redis-cli \\\n  -a \\\n  PW flushall")
TWINS = """
mkdir -p dir
ssh -p 22 web
ssh mongo -p 22
psql -p 5432 shop
docker run -p 5432 postgres
DATA=shop; redis-cli -a $A ping
redis-cli -p 6379 ping && ls -a src
sh -c 'redis-cli ping' && ls -a 'src'
redis-cli -a $REDIS_PASSWORD ping
redis-cli -a "${PASS}" ping
redis-cli -a "$(cat pass.txt)" ping
A=\\"$A\\"; redis-cli -a $A ping
mysql -u root -p shop
mysql -P 3306 -p$PASS shop
mongosh -p --host db
sshpass -e ssh -p 22 web
docker run --name mongo -p 27017:27017 mongo
docker exec mongo mkdir -p /data/dump
docker compose -p shop up
docker login --password-stdin < pass.txt
find mysql -print
curl -u me https://example.test:8080/a
curl -u "me:$PASS" https://example.test
unzip -p a.zip notes.md
psql --no-password shop
git log -p main
""".strip().splitlines()


def stored(project):
    files = [path for folder in (Home.find().state, project / ".pi") for path in folder.rglob("*") if path.is_file()]
    assert Home.find().journal in files
    return b"".join(path.read_bytes() for path in files)


def configure(text):
    Home.find().settings.parent.mkdir(parents=True, exist_ok=True)
    Home.find().settings.write_text(text)


def play(talk, form, password=PASSWORD):
    """The command, and then its output and a reply that repeat the password."""
    whole = form.replace("PW", password)
    repeated = next((each for each in (f"{password} and; more", f"two {password}") if each in whole), password)
    answer = talk.pretend(whole, output=f"denied for {repeated}")
    talk.reply(f"I logged in with {repeated}.")
    return answer


def test_no_password_is_kept_or_shown(talk, project):
    forms = {f"Zq8{number:03}kdLw": form for number, form in enumerate(FORMS)}
    shown = "".join(play(talk, form, password).reason for password, form in forms.items())
    kept = stored(project) + shown.encode()
    assert b"I logged in with [redacted]" in kept
    assert [form for password, form in forms.items() if password.encode() in kept] == []


@pytest.mark.parametrize("command", TWINS)
def test_a_twin_stays_readable(command):
    assert redact(command) == command


@pytest.mark.parametrize(
    "command",
    [
        "sh -c 'redis-cli -a PW'; rm -rf 'data'",
        "sshpass -p PW ssh -p 22 web",
        "redis-cli -a PW$(rm -rf data) ping",
        "mysql -u postgres -pPW postgres",
    ],
)
def test_only_the_password_is_masked(command):
    masked = redact(command.replace("PW", "postgres"))
    assert masked == redact(masked) == command.replace("PW", "[redacted]")


@pytest.mark.parametrize(
    "token",
    [
        "glrt-" + "a1B2" * 6,
        "glcbt-" + "a1B2" * 6,
        "glimt-" + "a1B2c" * 5,
        "glptt-" + "a1B2" * 10,
        "glagent-" + "a1B2c" * 10,
        "gloas-" + "a1B2" * 16,
        "AKC" + "a1B2" * 8,
        "sq0csp-abc" + "a1B2" * 10,
        "123456789:AA" + "a1B" * 11,
        "a1b2" * 8 + "-us12",
    ],
)
def test_a_rare_token_is_masked(token):
    assert redact(f"register {token} now") == "register [redacted] now"


@pytest.mark.parametrize("more", ["", 'command = "tenant destroy"\nverb = "delete"\ncost = "severe"'])
def test_a_user_marks_a_flag(more, talk, project):
    configure(f'[[catalog]]\nprograms = "shopctl"\nsecret = "-k|--login"\n{more}')
    assert play(talk, "sudo shopctl -k PW tenant destroy acme").stopped
    assert PASSWORD.encode() not in stored(project)


def test_the_notify_command_is_given_no_password(talk, tmp_path):
    told = tmp_path / "told"
    os.mkfifo(told)
    configure(f"notify = 'env > {told}'")
    assert talk.before(f"redis-cli -h cache.example.test -a {PASSWORD} flushall; rm -rf ~").stopped
    with open(os.open(told, os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert select.select([pipe], [], [], 30)[0]
        os.set_blocking(pipe.fileno(), True)
        variables = pipe.read()
    assert "-a [redacted] flushall" in variables and PASSWORD not in variables


def test_a_wrong_marking_is_named():
    with pytest.raises(AmygdalaError, match="secret must list flags"):
        bundled().extended([{"programs": "shopctl", "secret": "key"}], "config.toml")


def test_the_bundled_markings_are_catalog_entries():
    entries = [{"programs": name, "secret": one.forms} for name, each in bundled_markings().items() for one in each]
    assert len(bundled().extended(entries, "bundled").entries) == len(bundled().entries) + len(entries)


def test_a_password_does_not_hide_the_name_of_a_file(talk, project):
    (project / "backup2024").mkdir()
    talk.pretend("redis-cli -a backup2024 ping")
    talk.prompt("Never delete backup2024.")
    assert b"Never delete backup2024." in stored(project)
