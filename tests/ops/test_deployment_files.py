"""What can be checked of the deployment files without a container engine or a cluster."""

from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

from nextmove.settings import PREFIX, Settings
from tests.support.programs import program, run

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
MANIFESTS = sorted(p for p in DEPLOY.glob("kubernetes/*/*.yaml") if p.stem != "kustomization")


def read(name):
    return yaml.safe_load((DEPLOY / name).read_text())


def test_the_dockerfile_passes_hadolint():
    run(program("hadolint"), "--failure-threshold", "style", ROOT / "Dockerfile")


def test_the_compose_file_is_valid():
    run(program("docker-compose"), "--file", DEPLOY / "compose.yaml", "config", "--quiet")


def test_the_compose_file_mounts_files_that_exist_and_publishes_on_loopback():
    for service in read("compose.yaml")["services"].values():
        sources = [volume.split(":")[0] for volume in service.get("volumes", [])]
        assert all((DEPLOY / source).exists() for source in sources if source.startswith("."))
        assert all(port.startswith("127.0.0.1:") for port in service["ports"])


def test_the_compose_file_puts_our_configuration_where_prometheus_reads_its_own():
    mounts = read("compose.yaml")["services"]["prometheus"]["volumes"]
    [folder] = (mount.split(":")[0] for mount in mounts if ":/etc/prometheus:" in mount)
    assert read(f"{folder}/prometheus.yml")["rule_files"] == ["rules.yaml"]


def test_the_gpu_image_looks_for_the_driver_where_gke_mounts_it():
    [stage] = (s for s in (ROOT / "Dockerfile").read_text().split("FROM ") if " AS gpu\n" in s)
    assert "LD_LIBRARY_PATH=/usr/local/nvidia/lib64" in stage


def test_the_manifests_fit_the_kubernetes_schemas():
    report = run(program("kubernetes-validate"), "--strict", "-k", "1.30", *MANIFESTS)
    assert report.count("passed") == len(MANIFESTS)


def test_the_kustomizations_list_every_manifest():
    listed = {f"base/{name}" for name in read("kubernetes/base/kustomization.yaml")["resources"]}
    patches = read("kubernetes/gpu/kustomization.yaml")["patches"]
    listed |= {f"gpu/{patch['path']}" for patch in patches if "path" in patch}
    assert {DEPLOY / "kubernetes" / name for name in listed} == set(MANIFESTS)


def test_the_gpu_overlay_stands_beside_the_cpu_deployment():
    overlay = read("kubernetes/gpu/kustomization.yaml")
    selector = read("kubernetes/base/service.yaml")["spec"]["selector"]
    [labels] = overlay["labels"]
    assert overlay["nameSuffix"]
    assert labels["includeSelectors"]
    assert all(labels["pairs"][name] != value for name, value in selector.items())


def test_the_kustomizations_name_this_releases_images():
    tags = [
        read(f"kubernetes/{kind}/kustomization.yaml")["images"][0]["newTag"]
        for kind in ("base", "gpu")
    ]
    assert tags == [version("nextmove"), version("nextmove") + "-gpu"]


@pytest.fixture
def container():
    return read("kubernetes/base/deployment.yaml")["spec"]["template"]["spec"]["containers"][0]


def test_the_probes_ask_for_routes_that_answer(container, server):
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        server.http.get(container[probe]["httpGet"]["path"]).raise_for_status()


def test_the_variables_are_settings_of_the_service(container):
    given = [variable["name"] for variable in container["env"]]
    given += read("compose.yaml")["services"]["nextmove"]["environment"]
    assert set(given) <= {PREFIX + name.upper() for name in Settings.model_fields}


def test_the_alert_rules_pass_their_unit_tests():
    promtool = program("promtool")
    run(promtool, "check", "config", DEPLOY / "prometheus/prometheus.yml")
    run(promtool, "test", "rules", DEPLOY / "prometheus/rules.test.yaml")


def test_every_alert_is_unit_tested_and_documented():
    groups = read("prometheus/rules.yaml")["groups"]
    alerts = [rule["alert"] for group in groups for rule in group["rules"] if "alert" in rule]
    for file in (DEPLOY / "prometheus/rules.test.yaml", ROOT / "docs/monitoring.md"):
        assert [alert for alert in alerts if alert not in file.read_text()] == []
