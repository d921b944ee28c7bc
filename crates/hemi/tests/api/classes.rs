use crate::*;
use hemi::{Global, Local};

struct Node {
    label: String,
    links: Vec<Global>,
    log: Option<Log>,
}

#[hemi::class(trace(links))]
impl Node {
    #[hemi(constructor)]
    fn new(label: &str) -> Result<Node, Error> {
        if label.is_empty() {
            return Err(Error::Range("a node needs a label".into()));
        }
        Ok(Node { label: label.to_owned(), links: Vec::new(), log: None })
    }

    fn named_after(other: u32) -> Result<Node, Error> {
        Node::new(&other.to_string())
    }

    #[hemi(get)]
    fn label(&self) -> &str {
        &self.label
    }

    #[hemi(set)]
    fn set_label(&mut self, label: String) {
        self.label = label;
    }

    fn link_to(&mut self, target: Global) {
        self.links.push(target);
    }

    #[hemi(name = "at")]
    fn link(&self, index: usize) -> Option<&Global> {
        self.links.get(index)
    }

    fn during(&mut self, scope: &mut HandleScope<'_>, callback: Local<'_>) -> Outcome {
        scope.collect_garbage();
        callback.invoke(scope, ())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.log.iter().for_each(|log| log.add(&self.label));
        assert_ne!(self.label, "panics", "on purpose");
    }
}

fn install(scope: &mut HandleScope<'_>, log: &Log) {
    let (class, log) = (scope.class::<Node>().unwrap(), log.clone());
    let logged = scope.typed_function("logged", move |label| Node { label, links: Vec::new(), log: Some(log.clone()) });
    define(scope, "Node", class);
    define(scope, "logged", logged);
}

#[test]
fn a_class_behaves_like_one() {
    with_scope(stressed(), |scope| {
        install(scope, &Log::default());
        for (code, expected) in [
            ("var node = new Node('a'); node.label += 'b'; [node.label, node instanceof Node]", "ab,true"),
            ("Node.namedAfter(7).label + Node.namedAfter(8).constructor.name", "7Node"),
            ("new (class extends Node { extra = 1; both() { return this.label + this.extra } })('c').both()", "c1"),
            ("node.linkTo({ x: 1 }); node.during(() => {}); [node.at(0).x, node.at(1)]", "1,"),
            ("new Node('')", "RangeError: a node needs a label"),
            ("Node('a')", "TypeError: Class constructor Node cannot be invoked without 'new'"),
            ("node.at.call({}, 0)", "TypeError: expected an instance of Node, found #<Object>"),
            ("node.during(() => node.label)", "TypeError: this Node is in use by a call that has not returned"),
        ] {
            assert_eq!(show(scope, code), expected);
        }
    });
}

#[test]
fn a_cycle_through_traced_fields_is_collected_and_a_live_chain_is_not() {
    let ((mut isolate, context), log) = (start(CreateParams::default()), Log::default());
    isolate
        .scope(&context, |scope| {
            install(scope, &log);
            scope.eval::<()>(
                "var head; (() => {
                const [a, b] = [logged('cycle'), logged('cycle')];
                a.linkTo(b); b.linkTo(() => a);
                const chain = Array.from({ length: 1000 }, () => logged('chain'));
                const shuffled = chain.map((_, i) => chain[i * 377 % 100 + Math.floor(i / 100) * 100]).slice(0, 200);
                chain.splice(0, 200, ...shuffled);
                chain.reduce((from, to) => (from.linkTo({ to }), to));
                head = chain[0];
            })()",
            )
        })
        .unwrap();
    collect(&mut isolate, &context);
    assert_eq!(log.take(), "cycle, cycle");
    let count = "let n = 0; for (let node = head; node; node = node.at(0)?.to) n++; n";
    assert_eq!(isolate.scope(&context, |scope| show(scope, count)), "1000");
    drop(isolate);
    assert_eq!(log.take().matches("chain").count(), 1000);
}

#[test]
fn a_panic_in_drop_does_not_reach_the_collector() {
    let ((mut isolate, context), log) = (start(CreateParams::default()), Log::default());
    isolate.scope(&context, |scope| {
        install(scope, &log);
        scope.eval::<()>("logged('panics'), logged('calm'), 0").unwrap();
    });
    collect(&mut isolate, &context);
    assert_eq!(log.take(), "panics, calm");
    assert_eq!(isolate.scope(&context, |scope| show(scope, "new Node('a').label")), "a");
}

struct Blob(Vec<u8>);

#[hemi::class(name = "Big", size = Blob::bytes)]
impl Blob {
    #[hemi(constructor)]
    fn new() -> Blob {
        Blob(vec![0; 1 << 20])
    }

    #[hemi(skip)]
    fn bytes(&self) -> usize {
        self.0.len()
    }
}

#[test]
fn an_instances_size_counts_toward_the_heap_limit() {
    with_scope(CreateParams { heap_limit: 16 << 20, ..CreateParams::default() }, |scope| {
        let class = scope.class::<Blob>().unwrap();
        define(scope, "Blob", class);
        assert_eq!(show(scope, "for (let i = 0; i < 100; i++) new Blob; [Blob.name, new Blob().bytes]"), "Big,");
        assert!(matches!(scope.eval::<()>("Array.from({ length: 100 }, () => new Blob)"), Err(Error::HeapLimit)));
    });
}
