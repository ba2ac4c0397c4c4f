//! Metadata as flat settings, with secrets masked.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value as Json};

use super::input::{self, Input};
use super::limits;
use crate::model::{Message, ProcessGroup, Progress, RankId, Result, Settings, setting};

pub type Members = Map<String, Json>;

/// The rank that the metadata gives. It is taken out of the settings, since it differs by design.
const RANK: &str = "rank";

/// Where the profilers' keys go, by prefix; the first match decides. `None` drops what differs in every capture.
const KEYS: &[(&str, Option<&str>)] = &[
    ("config.common_config.schedule.", Some(setting::SCHEDULE)),
    ("config.common_config.", Some("profiler.")),
    ("config.experimental_config._profiler_level", Some(setting::PROFILER_LEVEL)),
    ("config.experimental_config._", Some("profiler.")),
    ("config.experimental_config.", Some("profiler.")),
    ("ENV_VARIABLES.", Some(setting::ENVIRONMENT)),
    ("rank_id", Some(RANK)),
    ("distributed_args.rank", Some(RANK)),
    ("distributed_args.world_size", Some(setting::WORLD_SIZE)),
    ("distributed_args.", Some(setting::PARALLEL)),
    ("distributedInfo.rank", Some(RANK)),
    ("distributedInfo.world_size", Some(setting::WORLD_SIZE)),
    ("distributedInfo.nccl_version", Some("version.nccl")),
    ("distributedInfo.pg_", None),
    ("distributedInfo.", Some(setting::PARALLEL)),
    ("with_", Some("profiler.with_")),
    ("record_shapes", Some(setting::RECORD_SHAPES)),
    ("profile_memory", Some(setting::PROFILE_MEMORY)),
    ("parallel_group_info", None),
    ("start_info", None),
    ("end_info", None),
    ("deviceProperties", None),
    ("schemaVersion", None),
    ("SCHEMA_VERSION", None),
    ("traceName", None),
    ("trace_id", None),
    ("displayTimeUnit", None),
    ("baseTimeNanoseconds", None),
    ("stackFrames", None),
    ("INFO", None),
];

/// Kineto writes these only when they are on.
const KINETO_SWITCHES: [&str; 3] = [setting::WITH_STACK, setting::PROFILE_MEMORY, setting::RECORD_SHAPES];

static SECRET_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let words = "token|auth|authorization|pass|pwd|ak|sk|cookie|dsn|(api|access|private|ssh|license)_?keys?";
    let anywhere = r"secret|passw|passphrase|credential|[a-z0-9][_-]key$|(access|auth|api)token";
    Regex::new(&format!(r"(?i-u)(^|[._ -])({words})($|[._ -])|{anywhere}")).expect("a valid pattern")
});

static SECRET_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"://[^/@\s]+@",
        r"\b(hf_|ghp_|gho_|ghs_|github_pat_|glpat-|sk-|xox[a-z]-|AKIA|eyJ)[A-Za-z0-9_-]{12,}",
        r"PRIVATE KEY-----",
        r"(?i:bearer\s+\S{8,})",
        r#"(?i:(token|secret|password|passwd|api[_-]?key|access[_-]?key|sig|signature)["']?\s*[=:]\s*\S)"#,
        r"(?i:--[a-z_-]*(token|secret|password|key)[\s,]+\S)",
    ];
    Regex::new(&patterns.join("|")).expect("a valid pattern")
});

/// Settings, and the rank that they name.
pub fn from_members(members: &Members) -> (Settings, Option<RankId>) {
    let mut settings = Settings { groups: groups(members), ..Settings::default() };
    members.iter().for_each(|(key, value)| flatten(key.clone(), value, &mut settings));
    if let Some(chip) = members.get("deviceProperties").and_then(|devices| devices[0]["name"].as_str()) {
        settings.values.insert(setting::CHIP.into(), chip.into());
    }
    for (_, value) in settings.values.iter_mut().filter(|(key, _)| is_switch(key)) {
        *value = matches!(value.as_str(), "1" | "true" | "True").to_string();
    }
    let rank = settings.values.remove(RANK).and_then(|rank| rank.parse().ok());
    (settings, rank)
}

fn is_switch(key: &str) -> bool {
    key.starts_with("profiler.with_") || KINETO_SWITCHES.contains(&key)
}

/// Fills in the switches that a Kineto trace does not name, from whether it has what they record.
pub fn infer_switches(settings: &mut Settings, stacks: bool, memory: bool, shapes: bool) {
    for (key, is_on) in KINETO_SWITCHES.into_iter().zip([stacks, memory, shapes]) {
        settings.values.entry(key.into()).or_insert_with(|| is_on.to_string());
    }
}

/// Adds what `settings` lacks.
pub fn merge(settings: &mut Settings, more: &Settings) {
    for (key, value) in &more.values {
        settings.values.entry(key.clone()).or_insert_with(|| value.clone());
    }
    if settings.groups.is_empty() {
        settings.groups.clone_from(&more.groups);
    }
}

/// Reads `profiler_info.json` or `profiler_metadata.json`.
pub fn read_members(path: &Path) -> Result<Members> {
    let mut input = Input::open(path, &Progress::default())?;
    let mut text = Vec::new();
    while !input.append(&mut text, 64 << 10)? {
        if text.len() > limits::EVENT_BYTES {
            return Err(input::too_large(0));
        }
    }
    serde_json::from_str(&String::from_utf8_lossy(&text)).map_err(Message::verbatim)
}

/// The JSON parser's own limit on nesting bounds the recursion.
fn flatten(path: String, value: &Json, settings: &mut Settings) {
    let text = match value {
        Json::Object(members) => {
            return members.iter().for_each(|(key, value)| flatten(format!("{path}.{key}"), value, settings));
        }
        Json::Null => return,
        Json::Array(items) => items.iter().map(plain_text).collect::<Vec<_>>().join(", "),
        other => plain_text(other),
    };
    let Some(key) = setting_key(&path).filter(|_| !text.is_empty()) else { return };
    let is_harmless = value.is_boolean() || (text.len() < 6 && text.parse::<f64>().is_ok());
    let is_secret = (SECRET_KEY.is_match(&key) && !is_harmless) || SECRET_VALUE.is_match(&text);
    settings.values.insert(key, if is_secret { setting::MASK.into() } else { text });
}

fn plain_text(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn setting_key(path: &str) -> Option<String> {
    if let Some((rest, start)) = KEYS.iter().find_map(|(prefix, start)| Some((path.strip_prefix(prefix)?, start))) {
        return start.map(|start| format!("{start}{rest}"));
    }
    let product = path.strip_suffix("_version").filter(|product| !product.contains('.'));
    Some(product.map_or_else(|| path.to_owned(), |product| format!("{}{product}", setting::VERSION)))
}

fn groups(members: &Members) -> Vec<ProcessGroup> {
    let group = |name: String, role: &Json, ranks: &Json| ProcessGroup {
        name,
        role: role.as_str().unwrap_or_default().to_owned(),
        ranks: serde_json::from_value(ranks.clone()).unwrap_or_default(),
    };
    let ascend = members.get("parallel_group_info").and_then(Json::as_object).into_iter().flatten();
    let kineto = members.get("distributedInfo").and_then(|info| info["pg_config"].as_array()).into_iter().flatten();
    ascend
        .map(|(name, info)| group(name.clone(), &info["group_name"], &info["global_ranks"]))
        .chain(kineto.map(|info| group(plain_text(&info["pg_name"]), &info["pg_desc"], &info["ranks"])))
        .collect()
}
