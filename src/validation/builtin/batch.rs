//! Jobs and CronJobs.

use super::prelude::*;
use super::workloads::SELECTS_TEMPLATE;

const NEW_JOB: &str = "delete the Job and create it again, or give the new one another name";
const NOT_INDEXED: &[When] = &[IsNot("completionMode", &["Indexed"])];
const INDEXED: &[When] = &[Is("completionMode", &["Indexed"])];
const MAX_INDEXES: i64 = 100_000;

/// What a suspended Job may change until it first starts.
const PLACEMENT: &[&str] = &[
    "metadata.labels",
    "metadata.annotations",
    "spec.affinity.nodeAffinity",
    "spec.nodeSelector",
    "spec.tolerations",
    "spec.schedulingGates",
];

/// From 1.36 on, and whenever it is suspended with no pods.
const PLACEMENT_AND_SIZE: &[&str] = &[
    "metadata",
    "spec.affinity.nodeAffinity",
    "spec.nodeSelector",
    "spec.tolerations",
    "spec.schedulingGates",
    "spec.containers.resources",
    "spec.initContainers.resources",
];

pub const TABLE: Table = &[
    (
        &["batch.v1.Job"],
        &[
            max_bytes("metadata.name", 63).when(&[IsNot("spec.manualSelector", &["true"])]),
            holds("metadata.name", "must leave room for `-` and the last index in a DNS label", has_room_for_index)
                .when(&[Is("spec.completionMode", &["Indexed"]), Creating]),
            required("spec.selector").when(&[Is("spec.manualSelector", &["true"])]),
            finds("spec.selector", "is made by the server, unless manualSelector is true", own_selector).when(&[Creating])
                .mend("remove it, and the controller-uid and job-name labels"),
            immutable_except("spec.template", PLACEMENT).until(35).mend(NEW_JOB),
            immutable_except("spec.template", PLACEMENT_AND_SIZE).since(36).mend(NEW_JOB),
            finds("spec.template", "its labels, annotations and placement can change only while the Job is suspended and has never run", moved).until(35).mend(NEW_JOB),
            finds("spec.template", "its metadata, resources and placement can change only while the Job is suspended and has no pods", moved).since(36).mend(NEW_JOB),
        ],
    ),
    (
        &["batch.v1.JobSpec"],
        &[
            required("template"),
            among("template.spec.restartPolicy", &["OnFailure", "Never"]).mend("it is Always unless you set it"),
            among("template.spec.restartPolicy", &["Never"]).when(&[Set("podFailurePolicy")]),
            at_least("parallelism", 0),
            range("parallelism", 0, MAX_INDEXES).when(INDEXED),
            at_least("completions", 0),
            required("completions").when(INDEXED),
            at_least("activeDeadlineSeconds", 0),
            at_least("backoffLimit", 0),
            at_least("ttlSecondsAfterFinished", 0),
            at_least("backoffLimitPerIndex", 0),
            forbidden("backoffLimitPerIndex").when(NOT_INDEXED),
            holds("backoffLimitPerIndex", "with over 100,000 completions needs maxFailedIndexes and parallelism of at most 10,000", is_small_enough),
            range("maxFailedIndexes", 0, MAX_INDEXES),
            forbidden("maxFailedIndexes").when(&[Unset("backoffLimitPerIndex")]),
            holds("maxFailedIndexes", "must be at most completions", is_within_completions),
            text("managedBy", DOMAIN_PATH),
            max_bytes("managedBy", 63),
            among("podReplacementPolicy", &["Failed"]).when(&[Set("podFailurePolicy")]),
            max_items("podFailurePolicy.rules", 20),
            holds("podFailurePolicy.rules.action", "may be FailIndex only with backoffLimitPerIndex", |it| {
                *it.value != "FailIndex" || is_set(&it.owner.new["backoffLimitPerIndex"])
            }),
            holds("podFailurePolicy.rules.onExitCodes.containerName", "must name a container of the template", |it| {
                super::pod::containers(&it.owner.new["template"]["spec"]).any(|container| container["name"] == *it.value)
            }),
            forbidden("successPolicy").when(NOT_INDEXED),
            required("successPolicy.rules"),
            max_items("successPolicy.rules", 20),
            holds("successPolicy.rules.succeededCount", "must be at most completions", is_within_completions),
            holds("successPolicy.rules.succeededIndexes", "must be rising indexes and ranges below completions, as 0,2-4", |it| {
                count_indexes(value::text(it.value), int(&it.owner.new["completions"])).is_some()
            }),
            holds("successPolicy.rules.succeededCount", "must be at most the number of succeededIndexes", |it| {
                let indexes = it.parent["succeededIndexes"].as_str().and_then(|it| count_indexes(it, i64::MAX));
                indexes.is_none_or(|count| int(it.value) <= count)
            }),
            SELECTS_TEMPLATE.when(&[Kind(&["Job"]), Is("manualSelector", &["true"])]),
            SELECTS_TEMPLATE.when(&[Kind(&["Job"]), IsNot("manualSelector", &["true"]), WasSet("selector")]).since(37),
            finds("template.metadata.labels", "must have the controller-uid and job-name labels that the server gives a new Job", lost_labels).until(36).when(&[Kind(&["Job"]), IsNot("manualSelector", &["true"])]),
            immutable("selector").when(&[Kind(&["Job"])]).mend(NEW_JOB),
            immutable("completionMode").when(&[Kind(&["Job"])]).mend(NEW_JOB),
            immutable("podFailurePolicy").when(&[Kind(&["Job"])]).mend(NEW_JOB),
            immutable("backoffLimitPerIndex").when(&[Kind(&["Job"])]).mend(NEW_JOB),
            immutable("managedBy").when(&[Kind(&["Job"])]).mend(NEW_JOB),
            immutable("successPolicy").when(&[Kind(&["Job"])]).mend(NEW_JOB),
            immutable("completions").when(&[Kind(&["Job"]), IsNot("completionMode", &["Indexed"])]).mend(NEW_JOB),
            holds("completions", "can change only to equal parallelism", |it| {
                it.owner.old.is_none_or(|old| old["completions"] == *it.value) || *it.value == it.parent["parallelism"]
            })
            .when(&[Kind(&["Job"]), Is("completionMode", &["Indexed"])]),
        ],
    ),
    (&["batch.v1.PodFailurePolicyRule"], &[required("action"), one_besides(&["action"]), max_items("onPodConditions", 20)]),
    (
        &["batch.v1.PodFailurePolicyOnExitCodesRequirement"],
        &[
            required("operator"),
            required("values"),
            max_items("values", 255),
            holds("values", "must rise, with no code twice", |it| value::items(it.value).is_sorted_by(|a, b| int(a) < int(b))),
            holds("values", "may not hold 0", |it| !value::items(it.value).contains(&0.into())).when(&[Is("operator", &["In"])]),
        ],
    ),
    (
        &["batch.v1.PodFailurePolicyOnPodConditionsPattern"],
        &[required("type"), text("type", QUALIFIED_NAME), required("status"), among("status", &["True", "False", "Unknown"])],
    ),
    (
        &["batch.v1.SuccessPolicyRule"],
        &[
            holds("", "needs succeededCount, succeededIndexes or both", |it| !value::is_hollow(it.value)),
            at_least("succeededCount", 0),
        ],
    ),
    (
        &["batch.v1.CronJob"],
        &[max_bytes("metadata.name", 52).when(&[Creating]).mend("its Jobs' names add 11 characters")],
    ),
    (
        &["batch.v1.CronJobSpec"],
        &[
            required("schedule"),
            text("schedule", SCHEDULE),
            holds("schedule", "may not hold TZ or CRON_TZ", |it| !value::text(it.value).contains("TZ")).since(29).mend("set timeZone"),
            text("timeZone", TIME_ZONE),
            at_least("startingDeadlineSeconds", 0),
            at_least("successfulJobsHistoryLimit", 0),
            at_least("failedJobsHistoryLimit", 0),
            forbidden("jobTemplate.spec.selector"),
            holds("jobTemplate.spec.manualSelector", "may not be true", |it| *it.value != true),
        ],
    ),
];

fn is_within_completions(it: At) -> bool {
    it.owner.new["completions"].as_i64().is_none_or(|completions| int(it.value) <= completions)
}

fn is_small_enough(it: At) -> bool {
    let is_small = |field: &str| int(&it.parent[field]) <= 10_000;
    int(&it.parent["completions"]) <= MAX_INDEXES
        || is_set(&it.parent["maxFailedIndexes"])
            && is_small("maxFailedIndexes")
            && is_small("parallelism")
}

fn has_room_for_index(it: At) -> bool {
    let completions = int(&it.owner.new["spec"]["completions"]);
    completions <= 0 || is_label(&format!("{}-{}", value::text(it.value), completions - 1))
}

/// How many indexes a text such as `0,2-4` names, if they rise and stay below `end`.
fn count_indexes(text: &str, end: i64) -> Option<i64> {
    let (mut count, mut previous) = (0, -1);
    for part in text.split(',').filter(|_| !text.is_empty()) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
        if first <= previous || last >= end || part.contains('-') && last <= first {
            return None;
        }
        (count, previous) = (count + last - first + 1, last);
    }
    Some(count)
}

/// What a new Job states that disagrees with the selector and labels that the server gives it.
fn own_selector<'v>(job: &Owner<'v>) -> Vec<&'v Value> {
    let (spec, name) = (&job.new["spec"], &job.new["metadata"]["name"]);
    if spec["manualSelector"] == true {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (key, label) in value::entries(&spec["template"]["metadata"]["labels"]) {
        match key.strip_prefix("batch.kubernetes.io/").unwrap_or(key) {
            "controller-uid" => found.push(label),
            "job-name" if label != name => found.push(label),
            _ => {}
        }
    }
    let generated = serde_json::json!({"job-name": name, "batch.kubernetes.io/job-name": name});
    found.extend(spec.get("selector").filter(|it| !super::metadata::selects(it, &generated)));
    found
}

fn lost_labels<'v>(spec: &Owner<'v>) -> Vec<&'v Value> {
    let Some(old) = spec.old else { return Vec::new() };
    let metadata = &spec.new["template"]["metadata"];
    let is_lost = |(key, label): (&String, &Value)| {
        let name = key.strip_prefix("batch.kubernetes.io/").unwrap_or(key);
        ["controller-uid", "job-name"].contains(&name) && metadata["labels"][key] != *label
    };
    let labels = &old["template"]["metadata"]["labels"];
    let has_lost = value::entries(labels).any(is_lost)
        || old["manualSelector"] == true && labels["controller-uid"].is_null();
    Vec::from_iter(has_lost.then(|| metadata.get("labels").unwrap_or(metadata)))
}

fn moved<'v>(job: &Owner<'v>) -> Vec<&'v Value> {
    let Some(old) = job.old else { return Vec::new() };
    let (status, is_recent) = (&old["status"], job.subject.release >= 36);
    let has_stopped = value::items(&status["conditions"])
        .iter()
        .any(|it| it["type"] == "Suspended" && it["status"] == "True");
    let is_idle =
        status["startTime"].is_null() || is_recent && has_stopped && int(&status["active"]) == 0;
    if old["spec"]["suspend"] == true && is_idle {
        return Vec::new();
    }
    let (old, new) = (&old["spec"]["template"], &job.new["spec"]["template"]);
    let mut found = Vec::new();
    let paths = if is_recent { PLACEMENT_AND_SIZE } else { PLACEMENT };
    for path in paths.iter().filter(|path| values_at(old, path) != values_at(new, path)) {
        found.push(path.split('.').fold(new, |at, name| at.get(name).unwrap_or(at)));
    }
    found
}
