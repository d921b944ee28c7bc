//! A plugin host. Each plugin is a module in its own context, and sees only the class that the host exports to it.

use hemi::{Context, Error, Global, HandleScope, Isolate, Module, Serde};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const PLUGINS: [(&str, &str); 3] = [
    ("title.js", "export default post => ({ ...post, title: post.title.toUpperCase() })"),
    (
        "tags.js",
        "import { Tally } from 'host';
         export default post => {
             const tally = new Tally();
             for (const word of post.body.split(' ')) tally.add(word);
             return { ...post, tags: [tally.mostCommon] };
         }",
    ),
    ("faulty.js", "export default post => ({ ...post, tags: [42] })"),
];

#[derive(Debug, Serialize, Deserialize)]
struct Post {
    title: String,
    body: String,
    tags: Vec<String>,
}

struct Tally(HashMap<String, u32>);

#[hemi::class]
impl Tally {
    #[hemi(constructor)]
    fn new() -> Tally {
        Tally(HashMap::new())
    }

    fn add(&mut self, word: String) {
        *self.0.entry(word).or_default() += 1;
    }

    #[hemi(get)]
    fn most_common(&self) -> Option<&String> {
        self.0.iter().max_by_key(|(_, count)| **count).map(|(word, _)| word)
    }
}

/// Gives the plugin's default export.
fn load(scope: &mut HandleScope<'_>, name: &str, source: &str) -> Result<Global, Error> {
    let module = Module::compile(scope, name, source)?;
    module.instantiate(scope, |scope, request, _| match request.specifier.as_str() {
        "host" => scope.class::<Tally>().map(|tally| Module::synthetic(scope, "host", &[("Tally", tally)])),
        other => Err(format!("plugins cannot import {other}").into()),
    })?;
    module.evaluate(scope)?;
    module.exception(scope).map_or(Ok(()), Err)?;
    module.namespace(scope)?.get_as(scope, "default")
}

fn main() -> Result<(), Error> {
    let mut isolate = Isolate::new(Default::default())?;
    let mut post = Post { title: "on engines".into(), body: "fast code is small code".into(), tags: Vec::new() };
    for (name, source) in PLUGINS {
        let context = Context::new(&mut isolate);
        match isolate.scope(&context, |scope| load(scope, name, source)?.get(scope).invoke(scope, (Serde(&post),))) {
            Ok(Serde(changed)) => post = changed,
            Err(error) => println!("{name} is skipped: {error}"),
        }
    }
    println!("{post:?}");
    assert_eq!((post.title.as_str(), &post.tags[..]), ("ON ENGINES", &["code".to_owned()][..]));
    Ok(())
}
