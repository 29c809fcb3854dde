//! The index, and queries typed letter by letter.

use criterion::{BenchmarkId, Criterion, Throughput};

use crate::engines::newest;
use crate::query::search::{Index, Within};

const QUERIES: [&str; 5] =
    ["pod anti affinity", "toleratoins", "deploy.spec.strategy", "read only root", "type:Probe"];

pub fn search(criterion: &mut Criterion) {
    let schema = newest();
    let mut group = criterion.benchmark_group("search");
    group.bench_function("index", |it| it.iter(|| Index::new(&schema).warm_up(&schema)));
    let index = Index::new(&schema);
    for query in QUERIES {
        group.throughput(Throughput::Elements(query.len() as u64));
        group.bench_function(BenchmarkId::new("typing", query), |it| {
            let search = |end| index.search(&schema, &query[..end], Within::All, 100);
            it.iter(|| (1..=query.len()).map(search).collect::<Vec<_>>());
        });
    }
}
