//! Reads a crate's files into one token list: `mod x;` and `include!`, by rustc's rules.

use super::configure::settle_attributes;
use super::crates::Crate;
use super::edits::Edits;
use super::layout::{Layout, Zone};
use super::literals::evaluate;
use super::{Notes, Problem};
use crate::api::error::Error;
use crate::text::lexer::snippet;
use crate::text::literal::string_value;
use crate::text::source::{Loaded, Sources};
use crate::text::token::{Extent, Kind, Token};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// How deeply files may bring in files.
const DEPTH_LIMIT: usize = 100;

/// Fills in the crate's tokens, and gives the root file's shebang and frontmatter.
pub(super) fn load(
    loading: &mut Crate,
    path: &Path,
    sources: &mut Sources,
    notes: &mut Notes,
) -> Result<String, Error> {
    let mut loader = Loader {
        loading,
        sources,
        notes,
        open_files: Vec::new(),
        include_is_shadowed: false,
    };
    let root = loader.read(&File::owning_its_folder(path.to_owned()), false)?;
    loading.tokens = root.tokens;
    Ok(root.header)
}

/// Whether `mod NAME;` starts at `index`.
pub(super) fn is_declaration(tokens: &[Token], index: usize) -> bool {
    matches!(&tokens[index..], [keyword, _, end, ..] if keyword.is("mod") && end.is(";"))
}

struct File {
    path: PathBuf,
    /// The folder that the modules it declares are in.
    children: PathBuf,
}

impl File {
    /// A crate root, a `mod.rs`, or a file named by `#[path]` or `include!`.
    fn owning_its_folder(path: PathBuf) -> Self {
        let children = folder_of(&path).to_owned();
        Self { path, children }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// A `#[path]`, or a `path` in a `cfg_attr`.
struct PathAttribute {
    condition: Option<String>,
    path: String,
    /// What to take out once it is used.
    extent: Extent,
}

/// A file whose declarations are being filled in.
struct Current<'a, 't> {
    file: &'a File,
    layout: &'a Layout<'t>,
    /// A `cfg` may leave the whole file out.
    is_conditional: bool,
    /// The folder of each inline module so far, by its `{`.
    inline_folders: FxHashMap<usize, PathBuf>,
    edits: Edits,
}

impl Current<'_, '_> {
    fn inline_folder(&self, index: usize) -> Option<&Path> {
        let module = self.layout.modules(index).next()?;
        self.inline_folders.get(&module).map(PathBuf::as_path)
    }

    /// What a `#[path]` at `index` is relative to.
    fn path_base(&self, index: usize) -> &Path {
        (self.inline_folder(index)).unwrap_or(folder_of(&self.file.path))
    }

    fn children(&self, index: usize) -> &Path {
        let layout = self.layout;
        let is_in_block = layout.zone(index) == Zone::Code
            && layout.parent(index) != layout.modules(index).next();
        if is_in_block {
            return self.path_base(index);
        }
        self.inline_folder(index).unwrap_or(&self.file.children)
    }

    fn may_be_left_out(&self, index: usize) -> bool {
        self.is_conditional || self.layout.may_be_left_out(index)
    }
}

struct Loader<'a> {
    loading: &'a mut Crate,
    sources: &'a mut Sources,
    notes: &'a mut Notes,
    open_files: Vec<PathBuf>,
    include_is_shadowed: bool,
}

impl Loader<'_> {
    fn read(&mut self, file: &File, is_conditional: bool) -> Result<Loaded, Error> {
        let mut loaded = self.sources.read(&file.path)?;
        let tokens = &mut loaded.tokens;
        let folder = |first: &Token| (first.origin, folder_of(&file.path).to_owned());
        self.loading.folders.extend(tokens.first().map(folder));
        settle_attributes(tokens, &self.loading.configuration);
        if !(0..tokens.len()).any(|at| tokens[at].is("include") || is_declaration(tokens, at)) {
            return Ok(loaded);
        }
        self.open_files.push(real_path(&file.path));
        let layout = Layout::new(tokens);
        self.include_is_shadowed |= layout.definitions.iter().any(|it| it.name == "include");
        let mut current = Current {
            file,
            layout: &layout,
            is_conditional,
            inline_folders: FxHashMap::default(),
            edits: Edits::default(),
        };
        for index in 0..tokens.len() {
            match (layout.zone(index), layout.text(index)) {
                (Zone::Code | Zone::Call, "mod") => self.module(&mut current, index)?,
                (Zone::Code | Zone::Call, "include") => self.include(&mut current, index)?,
                _ => {}
            }
        }
        self.open_files.pop();
        current.edits.apply(tokens);
        Ok(loaded)
    }

    fn read_child(
        &mut self,
        current: &Current,
        index: usize,
        file: &File,
    ) -> Result<Vec<Token>, Error> {
        let path = file.path.display();
        let problem = if self.open_files.contains(&real_path(&file.path)) {
            format!("{path} brings itself in, so the program has no end")
        } else if self.open_files.len() >= DEPTH_LIMIT {
            format!("files bring in files more than {DEPTH_LIMIT} levels deep")
        } else {
            match self.read(file, current.may_be_left_out(index)) {
                Err(error @ Error::Read { .. }) => error.to_string(),
                other => return Ok(other?.tokens),
            }
        };
        Err(self.refuse(current, index, problem))
    }

    fn refuse(&self, current: &Current, index: usize, message: impl Into<String>) -> Error {
        Problem::new(current.layout.origin(index), message).into_error(self.sources)
    }

    fn module(&mut self, current: &mut Current, keyword: usize) -> Result<(), Error> {
        let layout = current.layout;
        let paths = path_attributes(layout, keyword);
        if layout.module_keyword(keyword + 2) == Some(keyword) {
            let folder = match paths.first() {
                Some(attribute) if attribute.condition.is_some() => {
                    let message = "cannot bundle an inline module whose path depends on a cfg";
                    return Err(self.refuse(current, keyword, message));
                }
                Some(attribute) => current.path_base(keyword).join(&attribute.path),
                None => (current.children(keyword)).join(&*layout.tokens[keyword + 1].name()),
            };
            current.inline_folders.insert(keyword + 2, folder);
            for attribute in paths {
                current.edits.remove(attribute.extent);
            }
        } else if is_declaration(layout.tokens, keyword) {
            self.declaration(current, keyword, &paths)?;
        }
        Ok(())
    }

    /// Writes the module out once for each file that it can come from.
    fn declaration(
        &mut self,
        current: &mut Current,
        keyword: usize,
        paths: &[PathAttribute],
    ) -> Result<(), Error> {
        let (layout, origin) = (current.layout, current.layout.origin(keyword));
        let start = layout.item_start(keyword);
        let head = (start..keyword + 2).filter(|at| paths.iter().all(|it| !it.extent.contains(at)));
        let head: Vec<Token> = head.map(|at| layout.tokens[at].clone()).collect();
        let mut tokens: Vec<Token> = Vec::new();
        let mut exclusions: Vec<String> = Vec::new();
        for attribute in paths.iter().map(Some).chain([None]) {
            let own = attribute.and_then(|attribute| attribute.condition.as_ref());
            let conditions: Vec<&String> = own.into_iter().chain(&exclusions).collect();
            let body = match self.find(current, keyword, attribute)? {
                Ok(file) => self.read_child(current, keyword, &file)?,
                Err(_) if attribute.is_none() && !tokens.is_empty() => break,
                Err(missing) if layout.zone(keyword) == Zone::Call => {
                    self.notes
                        .warn(origin, format!("{missing}; it stays as it is"));
                    return Ok(());
                }
                Err(missing) if !conditions.is_empty() || current.may_be_left_out(keyword) => {
                    self.notes
                        .warn(origin, format!("{missing}; under its cfg it is left empty"));
                    Vec::new()
                }
                Err(missing) => return Err(self.refuse(current, keyword, missing)),
            };
            for condition in conditions {
                tokens.extend(snippet(&format!("#[cfg({condition})]"), origin));
            }
            tokens.extend_from_slice(&head);
            tokens.push(Token::new(Kind::Open, "{", origin));
            tokens.extend(body);
            tokens.push(Token::new(Kind::Close, "}", origin));
            match own {
                Some(condition) => exclusions.push(format!("not({condition})")),
                None => break,
            }
        }
        current.edits.splice(start..keyword + 3, tokens);
        Ok(())
    }

    /// A module's file, or else the words that say it is missing.
    fn find(
        &self,
        current: &Current,
        keyword: usize,
        attribute: Option<&PathAttribute>,
    ) -> Result<Result<File, String>, Error> {
        let name = current.layout.tokens[keyword + 1].name();
        let missing = |tried: String| Err(format!("the module `{name}` has no file {tried}"));
        if let Some(attribute) = attribute {
            let path = current.path_base(keyword).join(&attribute.path);
            return Ok(match path.exists() {
                true => Ok(File::owning_its_folder(path)),
                false => missing(path.display().to_string()),
            });
        }
        let children = current.children(keyword).join(&*name);
        let (flat, nested) = (children.with_extension("rs"), children.join("mod.rs"));
        let both = |word: &str| format!("{} {word} {}", flat.display(), nested.display());
        let path = match (flat.exists(), nested.exists()) {
            (true, false) => flat,
            (false, true) => nested,
            (false, false) => return Ok(missing(both("or"))),
            (true, true) => {
                let message = format!("the module `{name}` has two files, {}", both("and"));
                return Err(self.refuse(current, keyword, message));
            }
        };
        Ok(Ok(File { path, children }))
    }

    fn include(&mut self, current: &mut Current, name: usize) -> Result<(), Error> {
        let layout = current.layout;
        let (Some(open), Some(start)) =
            (layout.macro_call_at(name), layout.standard_call_start(name))
        else {
            return Ok(());
        };
        if self.include_is_shadowed && start == name {
            return Ok(());
        }
        let path = evaluate(layout, layout.inside(open), &self.loading.environment);
        let path = path.map(|path| folder_of(&current.file.path).join(path));
        if !path.as_ref().is_some_and(|path| path.exists()) && current.may_be_left_out(name) {
            let message = "the file of this `include!` is not there; it stays as it is";
            self.notes.warn(layout.origin(name), message);
            return Ok(());
        }
        let Some(path) = path else {
            return Err(self.refuse(
                current,
                name,
                "cannot tell which file this `include!` names",
            ));
        };
        let tokens = self.read_child(current, name, &File::owning_its_folder(path))?;
        let (extent, tokens) = fit(layout, start..layout.skip(open), &tokens);
        current.edits.splice(extent, tokens);
        Ok(())
    }
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn path_attributes(layout: &Layout, keyword: usize) -> Vec<PathAttribute> {
    let path_in = |part: &Extent| match &layout.tokens[part.clone()] {
        [key, equals, value] if key.is("path") && equals.is("=") => string_value(value),
        _ => None,
    };
    let attribute = |open: usize| {
        let mut extent = layout.attribute_extent(open);
        if !layout.reads(open + 1, &["cfg_attr", "("]) {
            let (condition, path) = (None, path_in(&layout.inside(open))?);
            return Some(PathAttribute {
                condition,
                path,
                extent,
            });
        }
        let parts = layout.split_at_commas(layout.inside(open + 2));
        let (part, path) = (parts.iter().skip(1)).find_map(|part| Some((part, path_in(part)?)))?;
        if parts.len() > 2 {
            extent = part.start - 1..part.end;
        }
        let condition = Some(layout.spell(parts[0].clone()));
        Some(PathAttribute {
            condition,
            path,
            extent,
        })
    };
    layout.attributes(keyword).filter_map(attribute).collect()
}

/// What to replace, and by what, to put an included file where its `call` stood.
fn fit(layout: &Layout, call: Extent, included: &[Token]) -> (Extent, Vec<Token>) {
    let file = Layout::new(included);
    let holds_items = match layout.zone(call.start) {
        Zone::Code => layout.parent(call.start) == layout.modules(call.start).next(),
        _ => included.is_empty() || file.item_end(0).is_some(),
    };
    if !(holds_items && layout.can_start_item(call.start)) {
        let origin = layout.origin(call.start);
        let is_operand = matches!(file.text(0), "(" | "[") || included.len() == 1;
        let mut tokens = included.to_vec();
        if !(is_operand && file.skip(0) == included.len()) {
            tokens.insert(0, Token::new(Kind::Open, "(", origin));
            tokens.push(Token::new(Kind::Close, ")", origin));
        }
        return (call, tokens);
    }
    // A `cfg` on the call holds for each item.
    let conditions = (layout.attributes(call.start))
        .filter(|&open| layout.text(open + 1) == "cfg")
        .flat_map(|open| &layout.tokens[layout.attribute_extent(open)]);
    let conditions: Vec<Token> = conditions.cloned().collect();
    let mut tokens: Vec<Token> = Vec::with_capacity(included.len());
    let mut start = 0;
    while start < included.len() {
        let end = file.item_end(start).unwrap_or(included.len());
        tokens.extend_from_slice(&conditions);
        tokens.extend_from_slice(&included[start..end]);
        start = end;
    }
    let end = call.end + usize::from(layout.text(call.end) == ";");
    (layout.item_start(call.start)..end, tokens)
}
