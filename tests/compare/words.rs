//! The catalogue is whole in both languages.

use std::collections::{BTreeMap, BTreeSet};

use fluent_bundle::FluentResource;
use regex::Regex;
use twintrace::export::Language;

/// Each key with the values that its words use.
fn entries(language: Language) -> BTreeMap<String, BTreeSet<String>> {
    let (entry, value) =
        (Regex::new(r"(?m)^([a-z][\w-]*) =(.*(?:\n +.*)*)").unwrap(), Regex::new(r"\$([\w-]+)").unwrap());
    let mut entries = BTreeMap::new();
    for source in language.sources() {
        assert_eq!(FluentResource::try_new(source.to_string()).err().map(|(_, errors)| errors), None);
        for (_, [key, words]) in entry.captures_iter(source).map(|found| found.extract()) {
            let values = value.captures_iter(words).map(|found| found[1].to_owned()).collect();
            assert_eq!(entries.insert(key.to_owned(), values), None, "{key} is defined twice in {language:?}");
        }
    }
    entries
}

#[test]
fn every_entry_is_translated_with_the_same_values() {
    let (english, chinese) = (entries(Language::English), entries(Language::Chinese));
    for (key, values) in &english {
        let translated = chinese.get(key).unwrap_or_else(|| panic!("{key} has no translation"));
        let unknown = translated.difference(values).filter(|value| *value != "direction");
        assert_eq!(unknown.collect::<Vec<_>>(), Vec::<&String>::new(), "{key}");
    }
}

#[test]
fn every_key_in_the_source_has_words() {
    let english = entries(Language::English);
    let used =
        Regex::new(r#"(?:Message::new|\bsized|\bof_side|\bsides|\.text|\bsay)\(\s*"([a-z]+(?:-[a-z]+)+)""#).unwrap();
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).into_iter().flatten();
    let source: String = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    let keys: BTreeSet<&str> = used.captures_iter(&source).map(|found| found.extract::<1>().1[0]).collect();
    assert!(keys.contains("step-unknown"));
    assert_eq!(keys.into_iter().filter(|key| !english.contains_key(*key)).collect::<Vec<_>>(), [""; 0]);
}
