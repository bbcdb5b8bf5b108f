"""What can be checked of the deployment files without a Docker engine or a running systemd."""

import configparser
import errno
import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pyseccomp
import pytest

from courseware.config import cli
from tests.backups.places import Place
from tests.courseware.cast import FOLDER
from tests.journeys.site import ROOT
from tests.programs import program

UNITS = ROOT / "deploy/systemd"


def parsed(words):
    return cli._parser(words[0]).parse_args(words)


def service(name):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(UNITS / name)
    return unit["Service"]


def denying(calls):
    """What starts a process with no new privileges, and with these calls refused."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in calls:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, call) >= 0:
            rules.add_rule(pyseccomp.ERRNO(errno.EPERM), call)
    return rules.load


def walls_and_status(place, calls):
    task = FOLDER / "tasks/line"
    said = place.run("doctor", "--only=sandbox", preexec_fn=denying(calls)).stdout
    graded = place.run("grade", task, task / "reference.py", "--json", preexec_fn=denying(calls))
    return said.partition(".")[0], json.loads(graded.stdout)["status"]


@pytest.mark.parametrize("deployment", ["embedded", "cluster"])
def test_djangos_deployment_checks_are_clean_behind_https(deployment, tmp_path, request):
    place = Place(tmp_path)
    if deployment == "cluster":
        place = Place.on_cluster(tmp_path, request.getfixturevalue("cluster"))
    place.env["HELDOUT_PUBLIC_URL"] = "https://heldout.example.edu"
    assert "no issues (0 silenced)" in place.heldout("manage", "check", "--deploy")


def test_the_image_and_the_units_call_commands_that_exist():
    command = re.search(r"^CMD (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[1]
    assert parsed(json.loads(command)).host == "0.0.0.0"
    for name, verb in [("", "up"), ("-web", "web"), ("-worker", "worker")]:
        assert parsed(shlex.split(service(f"heldout{name}.service")["ExecStart"])[1:]).verb == verb


def test_the_image_is_built_from_every_package_on_the_python_that_they_need():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    steps, let_in = (ROOT / "Dockerfile").read_text(), (ROOT / ".dockerignore").read_text().split()
    for package in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        assert f"COPY {package} {package}\n" in steps
        assert f"!{package}" in let_in
    pythons = {f">={each}" for each in re.findall(r"FROM python:([\d.]+)", steps)}
    assert pythons == {project["project"]["requires-python"]}


@pytest.mark.slow
def test_the_nightly_command_writes_a_backup_named_for_the_day(site, tmp_path):
    line = service("heldout-backup.service")["ExecStart"].replace("$$", "$").replace("%%", "%")
    line = line.replace("/opt/heldout/bin/heldout", f"{sys.executable} -m courseware")
    line = line.replace("/var/backups/heldout", str(tmp_path))
    subprocess.run(shlex.split(line), env=site.env | {"LC_ALL": "C"}, check=True)
    assert len(list(tmp_path.glob("[MTWFS]??.zip"))) == 1


@pytest.mark.slow
def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for unit in UNITS.iterdir():
        text = unit.read_text().replace("/opt/heldout/bin/heldout", "/bin/true")
        (tmp_path / unit.name).write_text(text)
    command = [program("systemd-analyze"), "verify", *tmp_path.iterdir()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@pytest.mark.slow
def test_the_workers_system_call_filter_leaves_the_sandbox_every_wall(empty):
    def calls_in(group):
        listed = subprocess.check_output([program("systemd-analyze"), "syscall-filter", group])
        return re.findall(r"^ +(\w+)$", listed.decode(), re.MULTILINE)

    groups = service("heldout-worker.service")["SystemCallFilter"]
    assert groups == service("heldout.service")["SystemCallFilter"]
    calls = [call for group in groups.lstrip("~").split() for call in calls_in(group)]
    assert "reboot" in calls
    assert walls_and_status(empty, calls) == (walls_and_status(empty, [])[0], "scored")


@pytest.mark.slow
def test_without_the_calls_that_docker_withholds_landlock_still_confines_a_graded_run(empty):
    withheld = "unshare setns mount umount2 pivot_root sethostname chroot pidfd_getfd kcmp mbind"
    walls, status = walls_and_status(empty, withheld.split())
    assert "Landlock and seccomp, without namespaces" in walls
    assert status == "scored"


@pytest.mark.slow
def test_compose_needs_passwords_and_then_publishes_one_loopback_port(tmp_path):
    (folder := tmp_path / "deploy").mkdir()
    shutil.copy(ROOT / "deploy/compose.yaml", folder)
    command = [program("docker-compose"), "config", "--format=json"]
    (folder / ".env").write_text("HELDOUT_PUBLIC_URL=https://heldout.example.edu\n")
    assert "_PASSWORD" in subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr

    page = (ROOT / "docs/deploying.md").read_text()
    making = re.search(r"```sh\n(\(umask 077.*?)```", page, re.DOTALL)[1]
    subprocess.run(["sh", "-ec", making], cwd=tmp_path, check=True)
    services = json.loads(subprocess.check_output(command, cwd=folder))["services"]
    ports = [(name, p["host_ip"]) for name, each in services.items() for p in each.get("ports", [])]
    assert ports == [("web", "127.0.0.1")]
    password = services["database"]["environment"]["POSTGRES_PASSWORD"]
    assert len(password) == 48
    for name in ("web", "worker"):
        assert parsed(services[name]["command"]).verb == name
        assert f":{password}@" in services[name]["environment"]["HELDOUT_DATABASE_URL"]
