//! Takes the Kubernetes authors' descriptions from the `k8s-openapi` crate, and packs them for
//! `src/schema/descriptions.rs`.

use std::collections::BTreeMap;

use schemars::SchemaGenerator;
use serde_json::Value;

macro_rules! visit {
    ($generator:ident: $($($module:ident)::+ => $types:tt)*) => {
        $({
            use k8s_openapi::$($module)::+ as module;
            visit!(@each $generator module $types);
        })*
    };
    (@each $generator:ident $module:ident { $($name:ident)* }) => {
        $($generator.subschema_for::<$module::$name>();)*
    };
}

/// Visits every type that no other type refers to. The generator follows the references.
fn definitions() -> serde_json::Map<String, Value> {
    let mut generator = SchemaGenerator::default();
    visit! { generator:
        api::admissionregistration::v1 => { MutatingWebhookConfiguration ValidatingAdmissionPolicy
            ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration }
        api::admissionregistration::v1alpha1 => { MutatingAdmissionPolicy
            MutatingAdmissionPolicyBinding }
        api::admissionregistration::v1beta1 => { MutatingAdmissionPolicy
            MutatingAdmissionPolicyBinding }
        api::apiserverinternal::v1alpha1 => { StorageVersion }
        api::apps::v1 => { ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet }
        api::authentication::v1 => { SelfSubjectReview TokenRequest TokenReview }
        api::authorization::v1 => { LocalSubjectAccessReview SelfSubjectAccessReview
            SelfSubjectRulesReview SubjectAccessReview }
        api::autoscaling::v1 => { HorizontalPodAutoscaler Scale }
        api::autoscaling::v2 => { HorizontalPodAutoscaler }
        api::batch::v1 => { CronJob Job }
        api::certificates::v1 => { CertificateSigningRequest }
        api::certificates::v1alpha1 => { ClusterTrustBundle PodCertificateRequest }
        api::certificates::v1beta1 => { ClusterTrustBundle }
        api::coordination::v1 => { Lease }
        api::coordination::v1alpha2 => { LeaseCandidate }
        api::coordination::v1beta1 => { LeaseCandidate }
        api::core::v1 => { Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace
            Node PersistentVolume Pod PodTemplate ReplicationController ResourceQuota Secret
            Service ServiceAccount }
        api::discovery::v1 => { EndpointSlice }
        api::events::v1 => { Event }
        api::flowcontrol::v1 => { FlowSchema PriorityLevelConfiguration }
        api::networking::v1 => { IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR }
        api::networking::v1beta1 => { IPAddress ServiceCIDR }
        api::node::v1 => { RuntimeClass }
        api::policy::v1 => { Eviction PodDisruptionBudget }
        api::rbac::v1 => { ClusterRole ClusterRoleBinding Role RoleBinding }
        api::resource::v1 => { DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice }
        api::resource::v1alpha3 => { DeviceTaintRule }
        api::resource::v1beta1 => { DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice }
        api::resource::v1beta2 => { DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice }
        api::scheduling::v1 => { PriorityClass }
        api::storage::v1 => { CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment
            VolumeAttributesClass }
        api::storage::v1alpha1 => { VolumeAttributesClass }
        api::storage::v1beta1 => { VolumeAttributesClass }
        api::storagemigration::v1alpha1 => { StorageVersionMigration }
        apiextensions_apiserver::pkg::apis::apiextensions::v1 => { CustomResourceDefinition }
        apimachinery::pkg::apis::meta::v1 => { APIGroupList APIResourceList APIVersions Patch Status
            }
        apimachinery::pkg::version => { Info }
        kube_aggregator::pkg::apis::apiregistration::v1 => { APIService }
    }
    generator.take_definitions(false)
}

/// Returns the index and the text. The text holds each key (`Type` or `Type field`) and then its
/// description. For each, the index holds the key's checksum, where the two start, and where they
/// end. It is sorted by checksum, so that a look-up touches only the text that it is after.
pub fn pack() -> (Vec<u8>, String) {
    let definitions = definitions();
    let mut described = BTreeMap::new();
    for (name, schema) in &definitions {
        described.insert(name.clone(), &schema["description"]);
        for (field, schema) in schema["properties"].as_object().into_iter().flatten() {
            described.insert(format!("{name} {field}"), &schema["description"]);
        }
    }
    let (mut index, mut text) = (Vec::new(), String::new());
    for (key, description) in &described {
        let Some(description) = description.as_str() else { continue };
        let [start, middle, end] = ["", key, description].map(|piece| {
            text.push_str(piece);
            text.len() as u32
        });
        index.push([crc32fast::hash(key.as_bytes()), start, middle, end]);
    }
    index.sort_unstable();
    (index.into_iter().flatten().flat_map(u32::to_le_bytes).collect(), text)
}
