use crate::*;
use ::serde::de::DeserializeOwned;
use ::serde::{Deserialize, Serialize};
use hemi::{Local, Serde};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Figure {
    Dot,
    Circle(f64),
    Line(i8, i8),
    Box { wide: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Drawing {
    title: String,
    #[serde(rename = "0")]
    indexed: char,
    figures: Vec<Figure>,
    layers: BTreeMap<u32, Option<(u8, String)>>,
    next: Option<Box<Drawing>>,
}

#[derive(Debug, Deserialize)]
struct Order {
    items: Vec<Item>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Item {
    price: f64,
    #[serde(default)]
    count: u8,
}

fn read<T: DeserializeOwned>(scope: &mut HandleScope<'_>, code: &str) -> Result<T, String> {
    scope.eval(format!("({code})")).map(|Serde(value)| value).map_err(|error| error.to_string())
}

#[test]
fn data_has_the_form_of_json_and_comes_back() -> Outcome {
    let figures = vec![Figure::Dot, Figure::Circle(0.5), Figure::Line(-1, 2), Figure::Box { wide: true }];
    let layers = [(1, None), (20, Some((3, "é😀".into())))].into();
    let drawing = Drawing { title: "t".into(), indexed: '€', figures, layers, next: None };
    let json = r#"{"0":"€","title":"t","figures":["Dot",{"Circle":0.5},{"Line":[-1,2]},{"Box":{"wide":true}}],"layers":{"1":null,"20":[3,"é😀"]},"next":null}"#;
    with_scope(stressed(), |scope| {
        let (stringify, same): (Local, Local) = (scope.eval("JSON.stringify")?, scope.eval("x => x")?);
        assert_eq!(stringify.invoke::<String>(scope, (Serde(&drawing),))?, json);
        assert_eq!(read(scope, json), Ok(drawing.clone()));
        let nested = Serde(Drawing { next: Some(Box::new(drawing.clone())), ..drawing });
        assert_eq!(same.invoke::<Serde<Drawing>>(scope, (nested.clone(),))?, nested);
        let wide = Serde((u64::MAX, i128::MIN, u128::MAX, 1u64 << 40));
        assert_eq!(same.invoke::<Serde<(u64, i128, u128, u64)>>(scope, (wide,))?, wide);
        Ok(())
    })
}

#[test]
fn an_error_names_the_field() {
    with_scope(stressed(), |scope| {
        for (code, expected) in [
            ("{ items: [{ price: 1 }, { price: 'x' }] }", "items[1].price: invalid type: string \"x\", expected f64"),
            ("{ items: [{ price: 1, count: 300 }] }", "items[0].count: invalid value: integer `300`, expected u8"),
            ("{ items: [{ price: undefined }] }", "items[0]: missing field `price`"),
            ("{ items: [new Map] }", "items[0]: invalid type: #<Map>, expected struct Item"),
            ("{ get items() { throw new SyntaxError('from a getter') } }", "SyntaxError: from a getter"),
        ] {
            assert_eq!(read::<Order>(scope, code).unwrap_err(), expected);
        }
    });
}

#[test]
fn a_getter_may_change_the_object_and_a_proxy_is_read() {
    with_scope(stressed(), |scope| {
        let code =
            "{ items: [{ get price() { delete this.count; return 1 }, count: 2 }, new Proxy({ price: 3 }, {})] }";
        let items = read::<Order>(scope, code).unwrap().items;
        assert_eq!(items, [Item { price: 1.0, count: 0 }, Item { price: 3.0, count: 0 }]);
    });
}

#[test]
fn a_struct_gets_the_prototype_of_its_own_context() -> Outcome {
    let (mut isolate, first) = start(stressed());
    let second = Context::new(&mut isolate);
    [&first, &second, &first].into_iter().try_for_each(|context| {
        isolate.scope(context, |scope| {
            define(scope, "item", Serde(Item { price: 1.0, count: 2 }));
            scope.eval("item instanceof Object && item.count === 2").map(|is_right: bool| assert!(is_right))
        })
    })
}

#[test]
fn cycles_and_explosions_are_errors() {
    #[derive(Debug, Deserialize)]
    struct Tree(#[expect(dead_code)] Vec<Tree>);
    with_scope(CreateParams { heap_limit: 16 << 20, ..CreateParams::default() }, |scope| {
        let cycle = read::<Tree>(scope, "(a => a[0] = a)([])").unwrap_err();
        assert_eq!(cycle, "RangeError: Maximum call stack size exceeded");
        let doubling = read::<Tree>(scope, "Array(60).fill().reduce(a => [a, a], [])").unwrap_err();
        assert!(doubling.contains("heap limit"), "{doubling}");
        assert!(read::<Vec<Option<u8>>>(scope, "Array(2 ** 32 - 1)").unwrap_err().contains("heap limit"));
    });
}
