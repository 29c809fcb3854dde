#!/usr/bin/env python3
"""Measures what kube-apiserver does to each field of the built-in types as it decodes them.

    K8S_BIN=PREFIX/bin assets/server/measure.py [PORT]

Starts a server of its own on PORT (17443) and writes 1.N.tsv beside this script. The probes are
dry-run creates, read by a mutating webhook: that is after defaulting and before validation, so a
probe need not be a valid object.

A line is a type, a field and a JSON object, separated by tabs. A line with no field marks a kind as
measured. Nulls, zero scalars, empty lists and empty maps count as absent, unless the object says
otherwise. Its keys are:

    keepsZero  "", 0 or false is kept when sent.
    defaults   What an absent field becomes: the "value" of the first entry that matches. "when"
               lists a sibling's values before defaulting (null: absent). "at" lists the places of
               the struct that holds the field.
    written    What an absent field with no default becomes, because Go always serialises it.
    dropped    The server removes the field, because its feature gate is off by default.

A struct given as {} is filled in turn from the lines of its own type.
"""

from __future__ import annotations

import base64
import http.client
import json
import os
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Table = dict[tuple[str, str], Json]

SERVER = Path(os.environ.get("K8S_BIN", "")) / "kube-apiserver"
VERSION = subprocess.run([SERVER, "--version"], check=True, capture_output=True, text=True).stdout
MINOR = int(VERSION.split(".")[1])
RELEASE = f"1.{MINOR}"
ROOT = Path(__file__).resolve().parents[2]
DOCUMENT: Json = json.loads((ROOT / f"assets/releases/{RELEASE}.json").read_text())
SCHEMAS: Json = DOCUMENT["components"]["schemas"]

KINDS = {
    "v1": "ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume "
    "PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service "
    "ServiceAccount",
    "apiregistration.k8s.io/v1": "APIService",
    "apps/v1": "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
    "autoscaling/v1": "HorizontalPodAutoscaler",
    "autoscaling/v2": "HorizontalPodAutoscaler",
    "batch/v1": "CronJob Job",
    "certificates.k8s.io/v1": "CertificateSigningRequest ClusterTrustBundle PodCertificateRequest",
    "coordination.k8s.io/v1": "Lease",
    "discovery.k8s.io/v1": "EndpointSlice",
    "events.k8s.io/v1": "Event",
    "flowcontrol.apiserver.k8s.io/v1": "FlowSchema PriorityLevelConfiguration",
    "networking.k8s.io/v1": "IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR",
    "node.k8s.io/v1": "RuntimeClass",
    "policy/v1": "PodDisruptionBudget",
    "rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding Role RoleBinding",
    "resource.k8s.io/v1": "DeviceClass DeviceTaintRule ResourceClaim ResourceClaimTemplate ResourceSlice",
    "scheduling.k8s.io/v1": "PriorityClass",
    "storage.k8s.io/v1": "CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment "
    "VolumeAttributesClass",
    "storagemigration.k8s.io/v1": "StorageVersionMigration",
}

# No webhook is called for the kinds that configure admission, so their lines are stated here. The
# live tests compare their stored objects too.
EVERYTHING: Json = {"defaults": [{"value": {}}]}
FAIL: Json = {"defaults": [{"value": "Fail"}], "keepsZero": True}
EQUIVALENT: Json = {"defaults": [{"value": "Equivalent"}], "keepsZero": True}
ANY_SCOPE: Json = {"defaults": [{"value": "*"}], "keepsZero": True}
POINTER: Json = {"keepsZero": True}
TEXT: Json = {"written": ""}
MATCHING: Json = {
    "matchPolicy": EQUIVALENT,
    "namespaceSelector": EVERYTHING,
    "objectSelector": EVERYTHING,
}
WEBHOOK: Json = MATCHING | {
    "clientConfig": {"written": {}},
    "failurePolicy": FAIL,
    "name": TEXT,
    "sideEffects": POINTER,
    "timeoutSeconds": {"defaults": [{"value": 10}], "keepsZero": True},
}
# The probes do not go into the values of maps.
MAP_VALUES: dict[str, Json] = {
    "CapacityRequestPolicy": {"default": {"written": None}},
    "Counter": {"value": {"written": "0"}},
    "DeviceAttribute": dict.fromkeys(["bool", "int", "string", "version"], POINTER)
    | dict.fromkeys(["bools", "ints", "strings", "versions"] if MINOR >= 36 else [], {"dropped": True}),
    "DeviceCapacity": {"requestPolicy": {"dropped": MINOR < 36}, "value": {"written": "0"}},
}
ADMISSION: dict[str, Json] = {
    "AuditAnnotation": {"key": TEXT, "valueExpression": TEXT},
    "MatchCondition": {"expression": TEXT, "name": TEXT},
    "MatchResources": MATCHING,
    "MutatingWebhook": WEBHOOK
    | {"reinvocationPolicy": {"defaults": [{"value": "Never"}], "keepsZero": True}},
    "MutatingWebhookConfiguration": {"": {}},
    "NamedRuleWithOperations": {"scope": ANY_SCOPE},
    "ParamRef": {"parameterNotFoundAction": POINTER},
    "RuleWithOperations": {"scope": ANY_SCOPE},
    "ServiceReference": {
        "name": TEXT,
        "namespace": TEXT,
        "path": POINTER,
        "port": {"defaults": [{"value": 443}], "keepsZero": True},
    },
    "ValidatingAdmissionPolicy": {"": {}, "spec": {"written": {}}, "status": {"written": {}}},
    "ValidatingAdmissionPolicyBinding": {"": {}, "spec": {"written": {}}},
    "ValidatingAdmissionPolicySpec": {"failurePolicy": FAIL},
    "ValidatingWebhook": WEBHOOK,
    "ValidatingWebhookConfiguration": {"": {}},
    "Validation": {"expression": TEXT, "reason": POINTER},
    "Variable": {"expression": TEXT, "name": TEXT},
    "WebhookClientConfig": {"url": POINTER},
}
if MINOR >= 36:
    ADMISSION |= {
        "Mutation": {"patchType": TEXT},
        "MutatingAdmissionPolicy": {"": {}, "spec": {"written": {}}},
        "MutatingAdmissionPolicyBinding": {"": {}, "spec": {"written": {}}},
        "MutatingAdmissionPolicySpec": {"failurePolicy": FAIL},
    }

# These defaults depend on other values in ways the table cannot express, so they are left to code.
COMPUTED = {
    "Container": {"imagePullPolicy"},
    "DeviceSubRequest": {"count"},
    "DeviceTaint": {"timeAdded"},
    "EphemeralContainer": {"imagePullPolicy"},
    "ExactDeviceRequest": {"count"},
    "HPAScalingRules": {"policies", "selectPolicy", "stabilizationWindowSeconds"},
    "HorizontalPodAutoscalerBehavior": {"scaleDown", "scaleUp"},
    "HorizontalPodAutoscalerSpec": {"metrics"},
    "ImageVolumeSource": {"pullPolicy"},
    "JobSpec": {"backoffLimit", "completions", "podReplacementPolicy"},
    "NetworkPolicySpec": {"policyTypes"},
    "ObjectMeta": {"annotations", "labels"},
    "PodSpec": {"serviceAccount", "serviceAccountName"},
    "ReplicationControllerSpec": {"selector"},
    "ServicePort": {"targetPort"},
    "Subject": {"apiGroup"},
    "Volume": {"emptyDir"},
}

# Without these siblings, defaulting discards the field and nothing under it can be seen.
ENABLERS: dict[str, Json] = {"sessionAffinityConfig": {"sessionAffinity": "ClientIP"}}

DISABLED_PLUGINS = (
    "CertificateSubjectRestriction,TaintNodesByCondition,"
    "DefaultIngressClass,DefaultStorageClass,DefaultTolerationSeconds,LimitRanger,PodSecurity,"
    "PodTopologyLabels,Priority,ResourceQuota,RuntimeClass,ServiceAccount,"
    "StorageObjectInUseProtection"
)

# Gated fields are dropped after the webhook has run, so each candidate is tried in a valid object.
# A field that came after this release is one by itself, and needs a line only for a better value.
GATES_LISTED_UNTIL = "1.34"
GATED: dict[str, Any] = {
    "Deployment.status.terminatingReplicas": 1,
    "HorizontalPodAutoscaler.spec.behavior.scaleUp.tolerance": "1",
    "CSIDriver.spec.nodeAllocatableUpdatePeriodSeconds": 10,
    "DeviceClass.spec.extendedResourceName": "example.com/a",
    "Lease.spec.preferredHolder": "a",
    "Lease.spec.strategy": "OldestEmulationVersion",
    "Pod.spec.containers.env.valueFrom.fileKeyRef": {"key": "a", "path": "a", "volumeName": "a"},
    "Pod.spec.containers.lifecycle.stopSignal": "SIGTERM",
    "Pod.spec.containers.restartPolicyRules": [{"action": "Restart"}],
    "Pod.spec.ephemeralContainers.restartPolicyRules": [{"action": "Restart"}],
    "Pod.spec.hostnameOverride": "a",
    "Pod.spec.volumes.image": {"reference": "a"},
    "Pod.spec.volumes.projected.sources.clusterTrustBundle": {"name": "a", "path": "a"},
    "Pod.spec.volumes.projected.sources.podCertificate": {"signerName": "example.com/a"},
    "Pod.status.containerStatuses.allocatedResourcesStatus": [{"name": "a"}],
    "Pod.status.containerStatuses.stopSignal": "SIGTERM",
    "Pod.status.extendedResourceClaimStatus": {"resourceClaimName": "a"},
    "ResourceClaim.spec.devices.constraints.distinctAttribute": "example.com/b",
    "ResourceClaim.spec.devices.requests.exactly.capacity": {"requests": {"a": "1"}},
    "ResourceClaim.spec.devices.requests.exactly.tolerations": [{"operator": "Exists"}],
    "ResourceClaimTemplate.spec.spec.devices.requests.firstAvailable.capacity": {},
    "ResourceClaimTemplate.spec.spec.devices.requests.firstAvailable.tolerations": [{}],
    "ResourceSlice.spec.devices.allNodes": True,
    "ResourceSlice.spec.devices.allowMultipleAllocations": True,
    "ResourceSlice.spec.devices.bindingConditions": ["A"],
    "ResourceSlice.spec.devices.bindingFailureConditions": ["B"],
    "ResourceSlice.spec.devices.bindsToNode": True,
    "ResourceSlice.spec.devices.consumesCounters": [{"counterSet": "a"}],
    "ResourceSlice.spec.devices.nodeName": "a",
    "ResourceSlice.spec.devices.nodeSelector": {},
    "ResourceSlice.spec.devices.taints": [{"key": "a", "effect": "NoSchedule"}],
    "ResourceSlice.spec.perDeviceNodeSelection": True,
    "ResourceSlice.spec.sharedCounters": [{"name": "a"}],
    "ReplicaSet.status.terminatingReplicas": 1,
    "StatefulSet.spec.updateStrategy.rollingUpdate.maxUnavailable": 1,
}
VALID_POD: Json = {
    "containers": [
        {
            "name": "a",
            "image": "a",
            "env": [{"name": "a", "valueFrom": {"secretKeyRef": {"name": "a", "key": "a"}}}],
        }
    ],
    "volumes": [{"name": "a", "projected": {}}],
}
VALID_WORKLOAD: Json = {
    "selector": {"matchLabels": {"a": "a"}},
    "template": {"metadata": {"labels": {"a": "a"}}, "spec": VALID_POD},
}
DEVICE_CLASS: Json = {"deviceClassName": "a"}
VALID_SPECS: dict[str, Json] = {
    "CSIDriver": {},
    "Deployment": VALID_WORKLOAD,
    "DeviceClass": {},
    "HorizontalPodAutoscaler": {
        "maxReplicas": 1,
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "a"},
    },
    "Job": {"template": {"spec": {**VALID_POD, "restartPolicy": "Never"}}},
    "Lease": {},
    "Pod": VALID_POD,
    "ReplicaSet": VALID_WORKLOAD,
    "ResourceClaim": {
        "devices": {
            "requests": [{"name": "a", "exactly": DEVICE_CLASS}],
            "constraints": [{"matchAttribute": "example.com/a"}],
        }
    },
    "ResourceClaimTemplate": {
        "spec": {
            "devices": {
                "requests": [{"name": "a", "firstAvailable": [{"name": "a", **DEVICE_CLASS}]}]
            }
        }
    },
    "ResourceSlice": {
        "driver": "example.com",
        "nodeName": "a",
        "pool": {"name": "a", "generation": 1, "resourceSliceCount": 1},
        "devices": [{"name": "a"}],
    },
    "StatefulSet": VALID_WORKLOAD,
}
# A create cannot set these fields. The values are what makes a struct under them valid.
SUBRESOURCES: dict[str, Json] = {"ephemeralContainers": {"name": "b", "image": "a"}, "status": {}}

# What a struct needs beside a candidate, to be valid.
FILE: Json = {"key": "a", "path": "a"}
PORT: Json = {"port": 1}
VALID_PARTS: dict[str, Json] = {
    "ClusterTrustBundleProjection": {"name": "a", "path": "a"},
    "ConfigMapVolumeSource": {"name": "a"},
    "DeviceCounterConsumption": {"counterSet": "a", "counters": {"a": {"value": "1"}}},
    "DownwardAPIVolumeFile": {"path": "a", "fieldRef": {"fieldPath": "metadata.name"}},
    "GRPCAction": PORT,
    "HTTPGetAction": PORT,
    "KeyToPath": FILE,
    "PodCertificateProjection": {"signerName": "example.com/a", "keyType": "ED25519", "keyPath": "a"},
    "ServiceAccountTokenProjection": {"path": "a"},
    "SecretVolumeSource": {"secretName": "a"},
    "VolumeMount": {"name": "a", "mountPath": "/a"},
}

SAMPLES: Json = {"string": "a", "integer": 1, "number": 1, "boolean": True}
WRAPPER_SAMPLES: Json = {"IntOrString": 1, "Quantity": "1"}
ZEROS: Json = {"string": "", "integer": 0, "number": 0, "boolean": False}
WRAPPER_ZEROS: Json = {"IntOrString": 0, "Quantity": "0"}


def compact(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def short(type_name: str) -> str:
    return type_name.rpartition(".")[2]


def target(schema: Json) -> str:
    """The name of the type that a field, or each of its items, refers to; else ""."""
    return str(schema.get("items", schema).get("$ref", "")).rpartition("/")[2]


def is_struct(schema: Json) -> bool:
    return "properties" in SCHEMAS.get(target(schema), {})


@dataclass(frozen=True)
class Place:
    """One position of a struct type inside a kind."""

    api_version: str
    kind: str
    type: str
    steps: tuple[tuple[str, bool], ...] = ()  # a field, and whether it is a list

    def __str__(self) -> str:
        return ".".join([self.kind, *(field for field, _ in self.steps)])

    @property
    def fields(self) -> Json:
        fields = SCHEMAS[self.type]["properties"]
        return {name: schema for name, schema in fields.items() if name != "managedFields"}

    @property
    def resource(self) -> Json:
        listed: list[Json] = DOCUMENT["x-fieldguide-resources"]
        key = (self.api_version, self.kind)
        return next(entry for entry in listed if (entry["apiVersion"], entry["kind"]) == key)

    @property
    def url(self) -> str:
        root = "api" if self.api_version == "v1" else "apis"
        scope = "namespaces/default/" if self.resource["namespaced"] else ""
        return f"/{root}/{self.api_version}/{scope}{self.resource['plural']}"

    def child(self, field: str) -> Place:
        schema = self.fields[field]
        steps = (*self.steps, (field, "items" in schema))
        return Place(self.api_version, self.kind, target(schema), steps)

    def walk(self) -> Iterator[Place]:
        yield self
        for field, schema in self.fields.items():
            if is_struct(schema):
                yield from self.child(field).walk()

    def wrap(self, struct: Json) -> Json:
        """The smallest object that has the struct here."""
        for field, is_list in reversed(self.steps):
            struct = {field: [struct] if is_list else struct, **ENABLERS.get(field, {})}
        return {**struct, "apiVersion": self.api_version, "kind": self.kind}

    def reach(self, struct: Json) -> Json:
        """The object's struct at this place, which is added if missing."""
        for field, is_list in self.steps:
            found = struct.setdefault(field, [{}] if is_list else {})
            struct = found[0] if is_list else found
        return struct


def roots() -> Iterator[Place]:
    for name, schema in SCHEMAS.items():
        for gvk in schema.get("x-kubernetes-group-version-kind", []):
            api_version = f"{gvk['group']}/{gvk['version']}".lstrip("/")
            if gvk["kind"] in KINDS.get(api_version, "").split():
                yield Place(api_version, gvk["kind"], name)


class Server:
    """One kept-alive connection to the server that .ci/apiserver started in a folder."""

    def __init__(self, folder: Path, port: int) -> None:
        context = ssl.create_default_context(cafile=folder / "certs/apiserver.crt")
        self.connection = http.client.HTTPSConnection("127.0.0.1", port, context=context)
        self.token = (folder / "tokens.csv").read_text().partition(",")[0]

    def send(self, method: str, url: str, body: Json | None = None) -> Json:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        self.connection.request(method, url, body and compact(body).encode(), headers)
        answer: Json = json.load(self.connection.getresponse())
        return answer

    def demand(self, method: str, url: str, body: Json | None = None) -> Json:
        answer = self.send(method, url, body)
        if answer.get("status") == "Failure":
            sys.exit(f"{method} {url}: {answer['message']}")
        return answer

    def echo(self, url: str, body: Json) -> Json | None:
        """The object as the webhook saw it, if it got that far."""
        message = self.send("POST", f"{url}?dryRun=All", body).get("message", "")
        _, marker, seen = message.partition(Echo.MARKER)
        return json.loads(seen) if marker else None

    def probe(self, place: Place, struct: Json) -> Json:
        """What the struct becomes at that place."""
        seen = self.echo(place.url, place.wrap(struct))
        if seen is None:
            sys.exit(f"{place}: {compact(struct)} did not reach the webhook")
        del seen["apiVersion"], seen["kind"]
        return place.reach(seen)


class Echo(BaseHTTPRequestHandler):
    """A webhook that refuses each dry run, and quotes the object as its reason."""

    MARKER = "saw:"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        review["response"] = {
            "uid": request["uid"],
            "allowed": not request["dryRun"],
            "status": {"message": self.MARKER + compact(request["object"])},
        }
        body = compact(review).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def running_server(folder: Path, port: int) -> Iterator[Server]:
    script = ROOT / ".ci/apiserver"
    env = {**os.environ, "APISERVER_DISABLED_PLUGINS": DISABLED_PLUGINS}
    try:
        command = [str(script), "start", str(folder), str(port)]
        subprocess.run(command, check=True, env=env, stdout=subprocess.DEVNULL)
        yield Server(folder, port)
    finally:
        subprocess.run([script, "stop", folder], check=True)


def serve_webhook(folder: Path) -> Json:
    """Starts the webhook, and returns the clientConfig that reaches it."""
    cert, key = folder / "webhook.crt", folder / "webhook.key"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=echo".split()
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", str(cert), "-keyout", str(key)]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    listener = ThreadingHTTPServer(("127.0.0.1", 0), Echo)
    listener.socket = context.wrap_socket(listener.socket, server_side=True)
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    return {
        "url": f"https://127.0.0.1:{listener.server_port}/",
        "caBundle": base64.b64encode(cert.read_bytes()).decode(),
    }


def install_webhook(server: Server, folder: Path) -> None:
    rule = {"operations": ["CREATE"], "apiGroups": ["*"], "apiVersions": ["*"]}
    webhook = {
        "name": "echo.example.com",
        "admissionReviewVersions": ["v1"],
        "clientConfig": serve_webhook(folder),
        "rules": [{**rule, "resources": sorted({root.resource["plural"] for root in roots()})}],
        "sideEffects": "None",
    }
    url = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
    server.demand("POST", url, {"metadata": {"name": "echo"}, "webhooks": [webhook]})
    root = next(roots())
    for _ in range(100):
        if server.echo(root.url, root.wrap({})):
            return
        time.sleep(0.1)
    sys.exit("the server does not call the webhook")


def is_dropped(server: Server, place: Place, field: str, value: Any, name: str) -> bool:
    valid = {"metadata": {"name": name}, "spec": VALID_SPECS.get(place.kind, {})}
    body = json.loads(compact({**valid, "apiVersion": place.api_version, "kind": place.kind}))
    method, url = "POST", place.url
    subresource = next((step for step, _ in place.steps if step in SUBRESOURCES), None)
    if subresource:
        body = server.send(method, url, body)
        if body.get("status") == "Failure":
            print(f"not tried: {place}.{field}", file=sys.stderr)
            return False
        place.reach(body).update(SUBRESOURCES[subresource])
        method, url = "PUT", f"{url}/{name}/{subresource.lower()}"
    names = [step for step, _ in place.steps]
    if "volumes" in names[:-1]:
        # A volume has one source.
        del body["spec"]["volumes"][0]["projected"]
    if "volumes" in names[:-2] and "projected" not in names:
        source = names[names.index("volumes") + 1]
        body["spec"]["volumes"][0][source] = {"name": "a"}
    if "serviceAccountToken" in names:
        body["spec"]["serviceAccountName"] = "a"
    place.reach(body).update({**VALID_PARTS.get(short(place.type), {}), field: value})
    answer = server.send(method, f"{url}?dryRun=All", body)
    if answer.get("status") != "Failure":
        return field not in place.reach(answer)
    # Gated fields go before validation.
    if field not in answer["message"]:
        print(f"taken to be kept: {place}.{field}: {answer['message']}", file=sys.stderr)
    return False


def sample(schema: Json) -> Any:
    """A value of the right type that is not zero."""
    if "items" in schema:
        return [sample(schema["items"])]
    if "additionalProperties" in schema:
        return {"a": sample(schema["additionalProperties"])}
    plain = WRAPPER_SAMPLES.get(short(target(schema)), SAMPLES.get(schema.get("type", ""), {}))
    return schema.get("enum", [plain])[-1]


def is_in_valid_spec(place: Place) -> bool:
    """Whether the kind's valid object has a struct of this name, so that it clashes with nothing."""
    names = [f'"{step}"' for step, _ in place.steps[1:]]
    return place.kind in VALID_SPECS and all(it in compact(VALID_SPECS[place.kind]) for it in names)


def candidates(places: list[Place]) -> Json:
    listed = json.loads((ROOT / f"assets/releases/{GATES_LISTED_UNTIL}.json").read_text())
    old: Json = listed["components"]["schemas"]
    found: Json = {}
    seen: set[str] = set()
    for place in sorted(places, key=lambda it: (it.kind != "Pod", not is_in_valid_spec(it))):
        if place.type in old and place.type not in seen:
            seen.add(place.type)
            new = place.fields.keys() - old[place.type]["properties"].keys()
            found |= {f"{place}.{field}": sample(place.fields[field]) for field in sorted(new)}
    return found | GATED


def dropped_fields(server: Server, places: list[Place]) -> Iterator[tuple[str, str]]:
    named = {str(place): place for place in places}
    for index, (path, value) in enumerate(candidates(places).items()):
        parent, _, field = path.rpartition(".")
        if is_dropped(server, named[parent], field, value, f"gated-{index}"):
            yield named[parent].type, field


def written(place: Place, field: str, empty: Json) -> Json:
    """The "written" key, if the field has one, given what an empty struct became."""
    if field not in empty:
        return {}
    schema, value = place.fields[field], empty[field]
    if value is None:
        return {"written": None}
    if schema.get("default") in ({}, "", 0):
        return {"written": schema["default"]}
    # The schema does not say whether these are pointers. The only pointer that defaults to zero is
    # a DaemonSet's maxSurge.
    if WRAPPER_ZEROS.get(short(target(schema))) == value and field != "maxSurge":
        return {"written": value}
    return {}


def keeps_zero(server: Server, place: Place, field: str) -> bool:
    zero = ZEROS.get(place.fields[field].get("type"))
    return zero is not None and server.probe(place, {field: zero}).get(field) == zero


@dataclass
class Behaviour:
    """The places at which a type is defaulted alike, and what was seen at the first of them."""

    places: list[Place]
    empty: Json
    by_sibling: dict[str, dict[str | None, Json]]


def by_sibling(server: Server, place: Place, empty: Json) -> dict[str, dict[str | None, Json]]:
    """What a struct becomes when its only field is an enum, for each enum and each value."""
    return {
        field: {None: empty}
        | {value: server.probe(place, {field: value}) for value in schema["enum"] if value}
        for field, schema in place.fields.items()
        if "enum" in schema
    }


def behaviours(server: Server, places: list[Place]) -> list[Behaviour]:
    found: dict[str, Behaviour] = {}
    for place in places:
        empty = server.probe(place, {})
        if compact(empty) not in found:
            found[compact(empty)] = Behaviour([], empty, by_sibling(server, place, empty))
        found[compact(empty)].places.append(place)
    return list(found.values())


def default(server: Server, place: Place, field: str, seen: Json) -> Any:
    """The real default that the field was given in that answer, if any."""
    schema, value = place.fields[field], seen.get(field)
    always = written(place, field, seen)
    if value is None or always.get("written") in ({}, value):
        return None
    if is_struct(schema) and value == server.probe(place.child(field), {}):
        return {}
    return value


def rules(server: Server, behaviour: Behaviour, field: str) -> list[Json]:
    """The field's defaults under one behaviour."""
    place = behaviour.places[0]
    conditional: list[list[Json]] = []
    for sibling, answers in behaviour.by_sibling.items():
        inputs: dict[str, list[str | None]] = defaultdict(list)
        for sent, seen in answers.items():
            inputs[compact(default(server, place, field, seen))].append(sent)
        if sibling != field and len(inputs) > 1:
            inputs.pop("null", None)
            conditional.append(
                [{"value": json.loads(out), "when": {sibling: ins}} for out, ins in inputs.items()]
            )
    if len(conditional) > 1:
        sys.exit(f"{place}.{field} depends on several siblings: add it to COMPUTED")
    if conditional:
        return conditional[0]
    value = default(server, place, field, behaviour.empty)
    return [] if value is None else [{"value": value}]


def defaults(server: Server, found: list[Behaviour], field: str) -> list[Json]:
    places: dict[str, list[str]] = defaultdict(list)
    for behaviour in found:
        for rule in rules(server, behaviour, field):
            places[compact(rule)] += map(str, behaviour.places)
    everywhere = sum(len(behaviour.places) for behaviour in found)
    return [
        json.loads(rule) | ({} if len(at) == everywhere else {"at": sorted(at)})
        for rule, at in places.items()
    ]


def measure_type(server: Server, places: list[Place]) -> Iterator[tuple[str, Json]]:
    found = behaviours(server, places)
    first = places[0]
    for field in first.fields:
        facts = written(first, field, found[0].empty)
        if facts.get("written") is None and keeps_zero(server, first, field):
            facts["keepsZero"] = True
        if field not in COMPUTED.get(short(first.type), ()):
            if entries := defaults(server, found, field):
                facts["defaults"] = entries
        if facts:
            yield field, facts


def measure(server: Server, folder: Path) -> Table:
    places = [place for root in roots() for place in root.walk()]
    table: Table = {(root.type, ""): {} for root in roots()}
    dropped = list(dropped_fields(server, places))
    install_webhook(server, folder)
    by_type: dict[str, list[Place]] = defaultdict(list)
    for place in places:
        # The server assigns parts of an object's own metadata; a template's shows the type alone.
        if str(place) != f"{place.kind}.metadata":
            by_type[place.type].append(place)
    for name, its_places in by_type.items():
        table |= {(name, field): facts for field, facts in measure_type(server, its_places)}
    for key in dropped:
        table.setdefault(key, {})["dropped"] = True
    for name, fields in ADMISSION.items():
        ty = f"io.k8s.api.admissionregistration.v1.{name}"
        table |= {(ty, field): facts for field, facts in fields.items()}
    for name, fields in MAP_VALUES.items():
        ty = f"io.k8s.api.resource.v1.{name}"
        table |= {(ty, field): facts for field, facts in fields.items()}
    return table


def main() -> None:
    arguments = sys.argv[1:] or ["17443"]
    if len(arguments) != 1 or not arguments[0].isdigit():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        with running_server(Path(folder), int(arguments[0])) as server:
            table = measure(server, Path(folder))
    file = Path(__file__).with_name(f"{RELEASE}.tsv")
    file.write_text("".join("\t".join((*key, compact(table[key]))) + "\n" for key in sorted(table)))
    print(file)


if __name__ == "__main__":
    main()
