use super::{Page, files, pages};
use crate::support::repository;
use pulldown_cmark::{Event, Tag, TagEnd};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

struct Link {
    written: String,
    /// From the repository, or `None` if there is no such file.
    file: Option<PathBuf>,
    anchor: Option<String>,
}

fn links(page: &Page) -> Vec<Link> {
    let addresses = page.events().filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    let root = repository().canonicalize().unwrap();
    let resolve = |written: String| {
        let (path, anchor) = written.split_once('#').map_or((&*written, None), |(path, anchor)| (path, Some(anchor)));
        let file = if path.is_empty() { page.path.clone() } else { page.path.with_file_name(path) };
        let file = root.join(file).canonicalize().ok().map(|file| file.strip_prefix(&root).unwrap().to_owned());
        Link { file, anchor: anchor.map(str::to_owned), written }
    };
    addresses.filter(|address| !address.starts_with("https://")).map(resolve).collect()
}

/// As GitHub and mdBook both make them from the headings.
fn anchors(page: &Page) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in page.events() {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                let dashed = heading.to_lowercase().replace(' ', "-");
                anchors.push(dashed.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-').collect());
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn every_link_leads_somewhere_in_the_book_too() {
    let pages = pages();
    let mut broken = Vec::new();
    for page in &pages {
        for link in links(page) {
            let target = pages.iter().find(|other| Some(&other.path) == link.file.as_ref());
            let has_its_anchor =
                link.anchor.is_none_or(|anchor| target.is_some_and(|target| anchors(target).contains(&anchor)));
            let is_published = link.file.is_some_and(|file| file.starts_with("docs") || !page.path.starts_with("docs"));
            if !has_its_anchor || !is_published {
                broken.push(format!("{}: {}", page.path.display(), link.written));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_is_in_the_contents_and_every_picture_is_shown() {
    let pages = pages();
    let targets = |page: &Page| links(page).into_iter().filter_map(|link| link.file).collect::<BTreeSet<PathBuf>>();
    let contents = pages.iter().find(|page| page.path == Path::new("docs/SUMMARY.md")).unwrap();
    let chapters = files("docs", "md").into_iter().filter(|path| *path != contents.path);
    assert_eq!(chapters.collect::<BTreeSet<PathBuf>>(), targets(contents));

    let shown: BTreeSet<PathBuf> = pages.iter().flat_map(targets).collect();
    let pictures = ["png", "gif", "svg"].into_iter().flat_map(|extension| files("docs", extension));
    assert_eq!(pictures.filter(|picture| !shown.contains(picture)).collect::<Vec<PathBuf>>(), [] as [PathBuf; 0]);
}
