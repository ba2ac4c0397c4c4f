//! Everything that is known about one rank of each run.

use std::sync::Arc;

use regex::Regex;

use super::align::Alignment;
use super::embeddings::EmbeddingRow;
use super::identity::Identities;
use super::kernels::Kernels;
use super::memory::MemoryComparison;
use super::operators::OperatorRow;
use super::paths::PathRow;
use super::rewrites::{RewriteRow, Rewrites};
use super::scopes::Loaded;
use super::summary::Summary;
use super::table::{Rows, Table};
use super::tree::CallTree;
use super::waterfall::Waterfall;
use super::{Corrections, Finding, Statement, caveats, embeddings, findings, headline, operators, paths, scopes};
use crate::analysis::operators::{Meter, by_name, by_path};
use crate::analysis::{Choice, Scope, markers, modules};
use crate::model::{Message, Name, Pair, Progress, Result, Span};
use crate::read::Run;

/// What to compare.
#[derive(Clone, Debug)]
pub struct Request {
    pub runs: Pair<Arc<Run>>,
    pub choices: Pair<Choice>,
    /// Takes the operators or annotations that match as the steps.
    pub step_marker: Option<Regex>,
    pub corrections: Corrections,
    /// Makes shapes part of a call's identity.
    pub match_shapes: bool,
}

impl Request {
    pub fn new(runs: Pair<Arc<Run>>) -> Self {
        Self {
            runs,
            choices: Pair::default(),
            step_marker: None,
            corrections: Corrections::default(),
            match_shapes: false,
        }
    }
}

pub struct Comparison {
    pub request: Request,
    pub scopes: Pair<Scope>,
    /// Why the two captures may not be comparable. These come before anything that they could explain.
    pub caveats: Vec<Statement>,
    /// The answer in a few sentences, the step time first.
    pub headline: Vec<Statement>,
    /// Who sets each side's pace.
    pub pace: Vec<Statement>,
    /// Ranked by effect on the step time.
    pub findings: Vec<Finding>,
    /// What was left out, repaired or not recorded.
    pub notices: Vec<Message>,
    /// A pattern for `step_marker`, where an unmarked capture has an annotation that plainly repeats.
    pub suggested_marker: Option<String>,
    pub summary: Summary,
    pub waterfall: Waterfall,
    pub operators: Rows<OperatorRow>,
    pub paths: Rows<PathRow>,
    pub modules: Rows<PathRow>,
    /// The modules, with the operators that each calls as leaves.
    pub module_operators: Rows<PathRow>,
    pub alignment: Alignment,
    pub tree: CallTree,
    /// The tree's replaced groups, merged where they replace the same with the same.
    pub rewrites: Rows<RewriteRow>,
    pub kernels: Kernels,
    pub memory: MemoryComparison,
    pub embeddings: Rows<EmbeddingRow>,
    pub(super) loaded: Pair<Loaded>,
    meters: Arc<Pair<Meter>>,
    identities: Identities,
}

/// The differences within a range of each shown step.
pub struct Excerpt {
    pub operators: Rows<OperatorRow>,
    pub kernels: Kernels,
}

impl Comparison {
    /// Reads only the ranks that `previous` does not hold.
    pub fn new(request: Request, previous: Option<&Comparison>, progress: &Progress) -> Result<Self> {
        let loaded = scopes::load(&request, previous, progress)?;
        let scopes = scopes::analyse(&request, &loaded, previous)?;
        progress.check()?;
        let (identities, meters) = rayon::join(
            || Identities::new(&scopes, &request.corrections),
            || Arc::new(Pair::in_parallel(|side| Meter::new(&scopes[side]))),
        );
        let names = &identities.operators;
        let of_calls = || {
            let (alignment, (usage, modules)) = rayon::join(
                || Alignment::new(&scopes, names, request.match_shapes),
                || {
                    rayon::join(
                        || Pair::in_parallel(|side| by_name(&scopes[side], &meters[side], names)),
                        || Pair::in_parallel(|side| modules::by_module(&scopes[side], &meters[side], names)),
                    )
                },
            );
            let Pair { base, cand } = modules;
            let groups = Arc::new(Rewrites::new(&scopes, &alignment));
            let (tree, operators) = rayon::join(
                || CallTree::new(&scopes, &meters, &alignment, &groups, Pair::new(base.of_shown, cand.of_shown)),
                || operators::table(&scopes, usage, names, Some((&alignment, &groups, &meters))),
            );
            let modules = rayon::join(
                || paths::table("modules", &scopes, Pair::new(base.paths, cand.paths)),
                || paths::table(paths::MODULE_OPERATORS, &scopes, Pair::new(base.with_operators, cand.with_operators)),
            );
            (groups.table(&scopes, &tree), alignment, tree, operators, modules)
        };
        let of_paths =
            || paths::table("paths", &scopes, Pair::in_parallel(|side| by_path(&scopes[side], &meters[side], names)));
        let of_tasks = || rayon::join(|| Kernels::new(&scopes, &identities), || Waterfall::new(&scopes, &identities));
        let of_the_rest = || rayon::join(|| MemoryComparison::new(&scopes, names), || embeddings::table(&scopes));
        let ((calls, paths), ((kernels, waterfall), (memory, embeddings))) =
            rayon::join(|| rayon::join(of_calls, of_paths), || rayon::join(of_tasks, of_the_rest));
        let (rewrites, alignment, tree, operators, (modules, module_operators)) = calls;
        progress.check()?;
        let suggested_marker = scopes.iter().find_map(|(_, scope)| markers::suggest(&scope.profiles[0]));
        let mut comparison = Self {
            summary: Summary::new(&scopes, &kernels, &memory),
            suggested_marker,
            caveats: Vec::new(),
            headline: Vec::new(),
            pace: Vec::new(),
            findings: Vec::new(),
            notices: Vec::new(),
            request,
            scopes,
            waterfall,
            operators,
            paths,
            modules,
            module_operators,
            alignment,
            tree,
            rewrites,
            kernels,
            memory,
            embeddings,
            loaded,
            meters,
            identities,
        };
        comparison.caveats = caveats::caveats(&comparison);
        comparison.notices = caveats::notices(&comparison);
        comparison.headline = headline::headline(&comparison);
        comparison.pace = headline::pace(&comparison);
        comparison.findings = findings::find(&comparison);
        Ok(comparison)
    }

    /// The operators that start within each side's range, and the tasks launched within it.
    pub fn excerpt(&self, ranges: Pair<Span>) -> Excerpt {
        let scopes = Pair::from_fn(|side| self.scopes[side].excerpt(ranges[side]));
        let names = &self.identities.operators;
        let usage = Pair::in_parallel(|side| by_name(&scopes[side], &self.meters[side], names));
        Excerpt {
            operators: operators::table(&scopes, usage, names, None),
            kernels: Kernels::new(&scopes, &self.identities),
        }
    }

    /// The row name that an operator counts under, after matches.
    pub fn operator_name(&self, name: Name) -> Name {
        self.identities.operators.apply(name)
    }

    /// The row name that a [`crate::analysis::Profile::kernel`] counts under, after matches.
    pub fn kernel_name(&self, name: Name) -> Name {
        self.identities.kernels.apply(name)
    }

    /// Why ranks that would have been compared by default could not be read.
    pub fn unreadable_ranks(&self) -> impl Iterator<Item = &Message> {
        self.loaded.iter().flat_map(|(_, loaded)| &loaded.passed_over)
    }

    pub(super) fn tables(&self) -> Vec<Arc<Table>> {
        let own = [
            &self.summary.rows.table,
            &self.waterfall.leaves.table,
            &self.operators.table,
            &self.tree.rows.table,
            &self.paths.table,
            &self.modules.table,
            &self.module_operators.table,
            &self.rewrites.table,
            &self.kernels.by_name.table,
            &self.kernels.by_shape.table,
            &self.kernels.by_category.table,
            &self.kernels.by_pass.table,
            &self.embeddings.table,
        ];
        own.into_iter().cloned().chain(self.memory.tables()).collect()
    }
}
