//! The schemas of a CustomResourceDefinition: whether the server would take them.

mod extensions;
mod structure;

use super::findings::Collector;
use super::{Problem, Reason, Subject, cel_rules, misshapen};
use crate::fieldpath::{self, Step};
use crate::schema::Node;
use crate::source;
use crate::value::{self, Value, text};

pub const TYPE: &str =
    "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.CustomResourceDefinition";

/// One schema object, and what its place says about it.
#[derive(Clone, Copy)]
struct Part<'v, 'g> {
    schema: &'v Value,
    /// Its type. `None` if the schema is too broken to have one.
    node: Option<Node<'g>>,
    is_root: bool,
    /// It lies in a list whose items have no keys, so that no old value matches it.
    is_in_plain_list: bool,
}

struct Check<'c, 'v> {
    subject: Subject<'v>,
    /// JSONSchemaProps.
    schema_type: Option<Node<'v>>,
    found: &'c mut Collector<'v>,
}

pub fn check<'v>(subject: Subject<'v>, found: &mut Collector<'v>) {
    let mut names = ["spec", "versions", "schema", "openAPIV3Schema"].into_iter();
    let schema_type = names.try_fold(subject.root, |at, name| at.element().field(name));
    let mut check = Check { subject, schema_type, found };
    for version in value::items(&subject.new["spec"]["versions"]) {
        let schema = &version["schema"]["openAPIV3Schema"];
        if !schema.is_object() {
            continue;
        }
        let graph = source::graph_of_resource(schema);
        let node = graph.as_ref().map(|(graph, root)| Node::root(graph, *root));
        check.root(schema, version["subresources"]["status"].is_object());
        check.part(Part { schema, node, is_root: true, is_in_plain_list: false });
        check.selectable_fields(value::items(&version["selectableFields"]), schema);
    }
}

/// The schema of the field that these names lead to, through structs and maps.
fn schema_at<'v>(schema: &'v Value, path: &[Step]) -> Option<&'v Value> {
    path.iter().try_fold(schema, |at, step| {
        at["properties"]
            .get(step.name()?)
            .or(at.get("additionalProperties").filter(|it| it.is_object()))
    })
}

impl<'v> Check<'_, 'v> {
    /// Blames a keyword of a schema, be it there or not.
    fn refuse(
        &mut self,
        schema: &'v Value,
        keyword: &str,
        reason: Reason,
        rule: impl Into<String>,
    ) {
        self.found.refuse(schema, Problem::new(&fieldpath::fields(&[keyword]), reason, rule));
    }

    fn part(&mut self, part: Part<'v, '_>) {
        let Part { schema, node, .. } = part;
        self.keywords(schema);
        self.structure(part);
        self.extensions(part);
        // These may hold other things than a schema, so decoding has not looked into them.
        for inner in ["items", "additionalProperties"]
            .map(|it| &schema[it])
            .into_iter()
            .filter(|it| it.is_object())
        {
            for problem in self.schema_type.into_iter().flat_map(|ty| misshapen(ty, inner)) {
                self.found.refuse(inner, problem);
            }
        }
        let inner = |schema, node| Part { schema, node, is_root: false, ..part };
        for (name, field) in value::entries(&schema["properties"]) {
            self.part(inner(field, node.and_then(|it| it.field(name))));
        }
        if schema["additionalProperties"].is_object() {
            self.part(inner(&schema["additionalProperties"], node.and_then(Node::map_value)));
        }
        if schema["items"].is_object() {
            let is_in_plain_list = part.is_in_plain_list || schema[extensions::LIST_TYPE] != "map";
            self.part(Part {
                is_in_plain_list,
                ..inner(&schema["items"], node.and_then(Node::item))
            });
        }
    }

    fn selectable_fields(&mut self, fields: &'v [Value], schema: &Value) {
        for (index, field) in fields.iter().enumerate() {
            let stated = text(&field["jsonPath"]);
            let path = cel_rules::field_path(stated).filter(|_| !stated.contains('['));
            let target = path.as_ref().and_then(|path| schema_at(schema, path));
            if !target
                .is_some_and(|it| ["string", "integer", "boolean"].contains(&text(&it["type"])))
                || stated.starts_with(".metadata.")
            {
                let rule =
                    "must be the dotted path of a string, integer or boolean outside metadata";
                self.refuse(field, "jsonPath", Reason::Invalid, rule);
            } else if fields[..index].contains(field) {
                self.refuse(field, "jsonPath", Reason::Duplicate, "must be unique");
            }
        }
    }
}
